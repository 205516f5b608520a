// The lines of one item of output, and which value each mention in them means.
#pragma once

#include "recheck/languages/mlir/Syntax.h"

#include <vector>

namespace recheck::formats::mlir {

/// Nothing can branch to it, so it needs no variable.
inline constexpr StringLiteral entryBlock = "^bb0";

/// A value, a block or an alias.
struct CapturedName {
  /// With its sigil.
  StringRef printed;
  /// The row that defines it, or else the first to mention it.
  size_t row = 0;
  bool isResult = false;
  /// Empty until one is chosen.
  std::string name;
};

struct OutputRow {
  StringRef text;
  /// It stands right below the row before it in the output.
  bool follows = false;
  /// The variable of each of `findMentions(text)` that is no alias.
  llvm::SmallVector<size_t, 8> variables;
};

struct FunctionRows {
  std::vector<OutputRow> rows;
  std::vector<CapturedName> variables;
};

/// Sibling regions use the same names for different values, so a name means the
/// latest value that is still in scope.
FunctionRows resolveValues(ArrayRef<languages::mlir::CodeLine> statements);

/// For lines that each define an alias, which is the row's only variable.
FunctionRows listAliases(ArrayRef<StringRef> definitions);

} // namespace recheck::formats::mlir
