// Words with a shell's quotes and backslashes: in RUN lines, in headers and in
// the values of options.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::inline support {

struct ShellWordRules {
  /// Whether the unquoted text ahead ends the word, as a blank always does.
  function_ref<bool(StringRef ahead)> endsWord;
  /// The characters that a backslash escapes between double quotes.
  StringRef escapedInQuotes = "\"\\";
  /// If not 0, this character is put before each unquoted `*` or `?`.
  char globMark = 0;
};

/// Removes the word that opens `text`, and gives it without its quotes.
Expected<std::string> consumeWord(StringRef &text,
                                  const ShellWordRules &rules = {});

/// Splits `text` into unquoted words, at blanks only: there are no operators or
/// expansions.
Expected<std::vector<std::string>> splitWords(StringRef text);

/// Quotes `word`, if it needs it, so that a shell reads it as one word.
std::string quoteForShell(StringRef word);

} // namespace recheck::inline support
