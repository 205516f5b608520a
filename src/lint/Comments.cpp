#include "Comments.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::lint {
namespace {

constexpr StringLiteral commentMarkers = ";#/@!*";

/// The comment marker of the test's first RUN line; empty if it has none.
StringRef markerOfRunLines(const engine::Model &test) {
  if (test.directives.empty())
    return "";
  return StringRef(test.document.lines()[test.directives.front().line - 1].text)
      .ltrim()
      .take_while([](char c) { return commentMarkers.contains(c); });
}

/// The text of the line's comment, which may also follow some code.
std::optional<StringRef> commentOf(StringRef line, StringRef marker) {
  StringRef text = line.ltrim();
  if (!text.empty() && !commentMarkers.contains(text.front()) &&
      !marker.empty()) {
    size_t at = std::string_view(text).find(marker.take_front(2));
    if (at == StringRef::npos || !isBlank(text[at - 1]))
      return std::nullopt;
    text = text.drop_front(at);
  }
  // A line that starts with `@`, `!` or `#` and no blank is code, as in IR and
  // C, unless the test's RUN lines use that comment marker.
  if (!marker.empty() && !text.empty() && !startsWithAny(text, {";", "//"}) &&
      text.front() != marker.front() && text.size() > 1 && !isBlank(text[1]))
    return std::nullopt;
  return text.ltrim(commentMarkers).ltrim();
}

bool isCommonWord(StringRef word) {
  static constexpr auto words = std::to_array<StringLiteral>(
      {"a",     "also",    "an",     "are",       "as",         "at",
       "be",    "because", "below",  "but",       "by",         "can",
       "case",  "check",   "checks", "directive", "directives", "do",
       "does",  "doesn't", "don't",  "for",       "from",       "has",
       "have",  "here",    "if",     "in",        "is",         "it",
       "its",   "line",    "lines",  "match",     "may",        "must",
       "no",    "of",      "on",     "only",      "prefix",     "should",
       "since", "so",      "test",   "tests",     "that",       "the",
       "there", "this",    "uses",   "verifies",  "was",        "we",
       "when",  "whether", "which",  "will",      "with",       "won't",
       "would"});
  return llvm::binary_search(words, StringRef(word.trim(",.").lower()));
}

} // namespace

bool DirectiveLikeComment::hasPatternSyntax() const {
  return (rest.contains("{{") && rest.contains("}}")) ||
         (rest.contains("[[") && rest.contains("]]") &&
          !containsAny(rest, {"::", "[[no"}));
}

LintFinding makeFinding(LintRule rule, const Line &line, StringRef part,
                        std::string message) {
  return {rule,        line.number,
          line.text,   static_cast<size_t>(part.data() - line.text.data()),
          part.size(), std::move(message)};
}

LintFinding DirectiveLikeComment::finding(LintRule rule, StringRef part,
                                          std::string message) const {
  return makeFinding(rule, *line, part, std::move(message));
}

std::vector<DirectiveLikeComment> findComments(const engine::Model &test) {
  StringRef marker = markerOfRunLines(test);
  std::vector<DirectiveLikeComment> comments;
  bool isBelowFixme = false;
  for (const Line &line : test.document.lines()) {
    if (line.owner)
      continue;
    std::optional<StringRef> text = commentOf(line.text, marker);
    if (!text || StringRef(line.text).trim().empty()) {
      isBelowFixme = false;
      continue;
    }
    DirectiveLikeComment comment{
        .line = &line, .rest = *text, .isBelowFixme = isBelowFixme};
    comment.word = consumeWhile(comment.rest, filecheck::isPrefixChar);
    comment.rest.consume_front("{LITERAL}");
    comment.isRemark =
        startsWithAny(StringRef(line.text).ltrim(), {";;", "##"}) &&
        marker.size() < 2;
    isBelowFixme |= containsAny(*text, {"FIXME", "TODO"});
    if (comment.word.empty() || !isAlpha(comment.word.front()) ||
        (comment.hasColon() && lit::endsInKeyword(comment.word)))
      continue;
    // Split the word into prefix and suffix with the parser of directives, by
    // making a directive of it.
    std::string spelled = fmt::format("; {}:", comment.word);
    comment.prefix = comment.word.take_front(
        filecheck::parseComment(spelled)->prefix.size());
    comment.suffix = comment.word.drop_front(comment.prefix.size());
    comments.push_back(comment);
  }
  return comments;
}

bool isProse(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  auto isPlainWord = [](StringRef word) {
    return consistsOf(word.trim(",.()"),
                      [](char c) { return isAlpha(c) || c == '\''; });
  };
  size_t common = llvm::count_if(words, isCommonWord);
  size_t plain = llvm::count_if(words, isPlainWord);
  return 2 * plain > words.size() &&
         (common >= 2 ||
          (common == 1 && (isCommonWord(words.front()) || plain >= 4)));
}

bool isOneSlipApart(StringRef a, StringRef b) {
  if (a == b)
    return false;
  while (!a.empty() && !b.empty() && a.front() == b.front())
    a = a.drop_front(), b = b.drop_front();
  while (!a.empty() && !b.empty() && a.back() == b.back())
    a = a.drop_back(), b = b.drop_back();
  return (a.size() <= 1 && b.size() <= 1) ||
         (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

} // namespace recheck::lint
