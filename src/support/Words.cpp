#include "recheck/support/Words.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

namespace recheck::inline support {
namespace {

Error consumeQuoted(StringRef &text, StringRef escaped, std::string &word) {
  char quote = text.front();
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      text = text.drop_front(at + 1);
      return Error::success();
    }
    if (quote == '"' && text[at] == '\\' && at + 1 < text.size() &&
        escaped.contains(text[at + 1]))
      ++at;
    word += text[at];
  }
  return makeError(ErrorCode::BadInput, unplaced, "a quote is not closed");
}

} // namespace

Expected<std::string> consumeWord(StringRef &text,
                                  const ShellWordRules &rules) {
  std::string word;
  while (!text.empty() && !llvm::isSpace(text.front()) &&
         !(rules.endsWord && rules.endsWord(text))) {
    char c = text.front();
    if (c == '\'' || c == '"') {
      if (Error error = consumeQuoted(text, rules.escapedInQuotes, word))
        return error;
      continue;
    }
    if (rules.globMark != 0 && (c == '*' || c == '?'))
      word += rules.globMark;
    else if (c == '\\' && text.size() > 1)
      text = text.drop_front();
    word += text.front();
    text = text.drop_front();
  }
  return word;
}

Expected<std::vector<std::string>> splitWords(StringRef text) {
  std::vector<std::string> words;
  while (!(text = text.ltrim()).empty())
    if (Error error = consumeWord(text).moveInto(words.emplace_back()))
      return error;
  return words;
}

std::string quoteForShell(StringRef word) {
  if (consistsOf(word, [](char c) {
        return isWordChar(c) || StringRef("@%+=:,./-").contains(c);
      }))
    return word.str();
  return "'" + replaceAll(word, "'", "'\\''") + "'";
}

} // namespace recheck::inline support
