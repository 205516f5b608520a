// Reading lines of LLVM IR, in a test or in output.
#pragma once

#include "recheck/languages/Context.h"
#include "recheck/support/LLVM.h"

#include <optional>
#include <string>

namespace recheck::languages {

/// Removes the first token of `text` and gives it: a string, a comment, a name
/// such as `%x` or `@"a b"`, or else one character.
StringRef consumeIrToken(StringRef &text);

StringRef withoutIrComment(StringRef line);

/// Whether `token` is `sigil` and a number, such as `%5` or `!5`.
bool isNumbered(StringRef token, StringRef sigil);

/// Undoes the quotes and `\XX` escapes of a name.
std::string unquoteName(StringRef name);

/// The first line of a function definition, in parts.
struct IrDefineLine {
  /// The text between `define` and the `@`.
  StringRef returnType;
  /// The function's name as it is written, with any quotes.
  StringRef spelling;
  /// The rest of the line, from the opening parenthesis on.
  StringRef signature;

  std::string name() const { return unquoteName(spelling); }
};

std::optional<IrDefineLine> parseDefinition(StringRef line);

/// Finds the definitions in a source, where the name or its `(` may stand on a
/// later line than the `define`.
class IrDefinitionFinder {
public:
  /// The definition that `line` completes. It lasts until the next call.
  std::optional<IrDefineLine> read(StringRef line);

  /// Whether the latest line that was read began with `define`.
  bool atDefine() const { return linesRead == 1; }

private:
  /// The text since the latest `define`, while the function's name has not come
  /// yet.
  std::string head;
  size_t linesRead = 0;
  bool isOpen = false;
};

/// The names of the functions that the IR in `context.lines` defines.
const llvm::StringSet<> &definedFunctions(const SourceWithChecks &context);

/// A character of a name that needs no quotes.
bool isNameChar(char c);

} // namespace recheck::languages
