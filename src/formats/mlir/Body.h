// The output lines of an MLIR function or other top-level operation, and which
// value each name such as `%0` in them refers to.
#pragma once

#include "recheck/languages/mlir/Syntax.h"

#include <vector>

namespace recheck::formats::mlir {

/// The label of a region's entry block. Nothing can branch to that block, so it
/// needs no variable.
inline constexpr StringLiteral entryBlock = "^bb0";

/// An MLIR value, block or alias that gets a FileCheck variable.
struct CapturedName {
  /// The name as the output spells it, with its sigil: `%0`, `^bb1` or `#map`.
  StringRef printed;
  /// The index of the output line that defines this name, or else of the first
  /// line that mentions it.
  size_t row = 0;
  bool isResult = false;
  /// The name of the FileCheck variable; empty until `chooseNames` has set it.
  std::string name;
};

struct MlirOutputLine {
  StringRef text;
  /// This line stands right below the previous one in the output.
  bool follows = false;
  /// For each value and block that `text` mentions, in order, the index of its
  /// FileCheck variable. Aliases are left out.
  llvm::SmallVector<size_t, 8> variables;
  /// The output has a blank after `text`.
  bool endsInBlank = false;
};

struct MlirFunctionLines {
  std::vector<MlirOutputLine> rows;
  std::vector<CapturedName> variables;
};

/// Finds which value or block each name in `statements` means. Sibling regions
/// use the same names for different values, so a name means the latest value
/// that is still in scope.
MlirFunctionLines
resolveValues(ArrayRef<languages::mlir::MlirCodeLine> statements);

/// Makes an `MlirOutputLine` of each alias definition, such as `#map = ...`,
/// with the alias as its only FileCheck variable.
MlirFunctionLines listAliases(ArrayRef<StringRef> definitions);

} // namespace recheck::formats::mlir
