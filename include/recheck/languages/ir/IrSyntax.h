// Reading lines of LLVM IR, in a test or in output.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <string>

namespace recheck::languages {

/// Undoes the quotes and `\XX` escapes of a name.
std::string unquoteName(StringRef name);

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

} // namespace recheck::languages
