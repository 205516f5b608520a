// Where checks go in a test written in LLVM IR.
#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// The first line of a function definition, in parts.
struct Definition {
  /// Between `define` and the `@`.
  StringRef returnType;
  /// As written, with any quotes.
  StringRef spelling;
  /// From the opening parenthesis on.
  StringRef signature;

  std::string name() const { return unquoteName(spelling); }
};

std::optional<Definition> parseDefinition(StringRef line);

/// A character of a name that needs no quotes.
bool isNameChar(char c);

/// The triple that the command names, or else the source; empty if neither.
StringRef findTriple(const lit::Command &compiler, ArrayRef<Line> lines);

enum class IrLayout {
  /// Only the insides of functions change.
  Functions,
  /// Globals are checked too, and indentation is made uniform.
  Module,
};

/// A slot at the start of each function, or with `--include-generated-funcs`
/// one for all at the end.
Outline outlineIrSource(const Context &context, IrLayout layout);

/// The source without checks, then a slot for all units.
Outline outlineWithChecksAtEnd(const Context &context, IrLayout layout);

} // namespace recheck
