// Updates the text of an `expected-*` comment for a diagnostic whose message
// has changed. The old text is aligned with the message token by token. The
// message's tokens between the first and the last aligned one become the new
// text.

#include "Reword.h"

#include "recheck/languages/Expectations.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace recheck::edits::verifying {
namespace {

// The scores for aligning the tokens of an `expected-*` text with those of a
// message. A gap costs about as much as a matching punctuation mark gains, so
// the text is not stretched just to reach a lone mark or blank.
constexpr double scoreOfBlank = 0.3;
constexpr double scoreOfMark = 1;
constexpr double scoreOfWord = 2;
constexpr double scorePerLetter = 0.2;
constexpr double scoreOfRegex = 6;
constexpr double costOfGap = 0.9;
constexpr double costPerGapToken = 0.03;

/// If the first or last words of an expectation have changed, the new text runs
/// to that end of the message, provided that this adds at most this many words.
constexpr size_t slackAtEnds = 2;
/// The most tokens of a message that are aligned. Aligning takes cubic time
/// with regexes, and real messages are far shorter.
constexpr size_t mostTokens = 1000;
/// The most pairs of equal tokens that are weighed, each against all before it.
/// Two texts of a hundred words have this many pairs of blanks. Longer ones are
/// not aligned, and so are left to a person.
constexpr size_t mostPairs = 10'000;

using Tokens = std::vector<StringRef>;

bool isWordToken(StringRef token) { return isWordChar(token.front()); }
bool isRegexToken(StringRef token) { return token.contains("{{"); }

/// Splits `text` into words and single other characters. With `isRegex`, each
/// `{{...}}` is one token together with the word that it is part of.
Tokens splitTokens(StringRef text, bool isRegex) {
  Tokens tokens;
  while (!text.empty()) {
    size_t size = 0;
    while (size < text.size()) {
      StringRef rest = text.substr(size);
      bool isDigitSeparator = size > 0 && isDigit(text.front()) &&
                              rest.size() > 1 && rest[0] == '\'' &&
                              isDigit(rest[1]);
      if (isRegex && rest.starts_with("{{") && rest.contains("}}"))
        size += rest.find("}}") + 2;
      else if (isWordChar(rest.front()) || isDigitSeparator)
        ++size;
      else
        break;
    }
    size = std::max<size_t>(size, 1);
    tokens.push_back(text.take_front(size));
    text = text.drop_front(size);
  }
  return tokens;
}

double scoreOf(StringRef token) {
  if (isWordToken(token))
    return scoreOfWord + (scorePerLetter * static_cast<double>(token.size()));
  return token == " " ? scoreOfBlank : scoreOfMark;
}

/// A token of the old `expected-*` text, and the tokens of the diagnostic's
/// message that it matches.
struct AlignedToken {
  size_t index = 0;
  size_t begin = 0;
  size_t end = 0;
};

/// Aligns the tokens of an expectation's text with those of a message. Skipping
/// the start and the end of the message costs nothing.
class TokenAligner {
public:
  TokenAligner(const Tokens &old, const Tokens &message)
      : old(old), message(message) {}

  std::vector<AlignedToken> run() {
    for (size_t index = 0; index < old.size(); ++index) {
      size_t earlier = links.size();
      if (earlier > mostPairs)
        return {};
      if (isRegexToken(old[index])) {
        addRegexMatches(index, earlier);
        continue;
      }
      for (size_t at = 0; at < message.size(); ++at)
        if (matchesLiterally(index, message[at]))
          addLink({index, at, at + 1}, scoreOf(old[index]), earlier);
    }
    std::vector<AlignedToken> chain;
    auto best = std::ranges::max_element(links, {}, &TokenChainLink::score);
    for (size_t at = best - links.begin(); at < links.size();
         at = links[at].previous)
      chain.push_back(links[at].match);
    std::ranges::reverse(chain);
    return chain;
  }

private:
  struct TokenChainLink {
    AlignedToken match;
    double score;
    size_t previous;
  };

  /// Whether the expectation's token at `index` matches the message's `token`.
  /// An expectation may start and end within a word.
  bool matchesLiterally(size_t index, StringRef token) const {
    constexpr size_t shortestPart = 3;
    StringRef own = old[index];
    return token == own ||
           (own.size() >= shortestPart &&
            ((index == 0 && token.ends_with(own)) ||
             (index + 1 == old.size() && token.starts_with(own))));
  }

  void addRegexMatches(size_t index, size_t earlier) {
    llvm::Regex regex("^(" + languages::regexOfExpectation(old[index]) + ")$");
    // Try a regex only right after a match of the token before it. Otherwise it
    // could match anywhere in the message.
    std::vector<bool> starts(message.size() + 1, index == 0);
    for (const TokenChainLink &link : ArrayRef(links).take_front(earlier))
      if (link.match.index + 1 == index)
        starts[link.match.end] = true;
    for (size_t begin = 0; begin <= message.size(); ++begin)
      for (size_t end = begin; starts[begin] && end <= message.size(); ++end)
        if (regex.match(
                begin == end ? "" : spanning(message[begin], message[end - 1])))
          addLink({index, begin, end}, scoreOfRegex, earlier);
  }

  void addLink(AlignedToken match, double gain, size_t earlier) {
    TokenChainLink link{match, gain, SIZE_MAX};
    for (auto [at, before] :
         llvm::enumerate(ArrayRef(links).take_front(earlier))) {
      if (before.match.end > match.begin)
        continue;
      size_t gap = match.begin - before.match.end;
      double score = before.score + gain;
      if (gap != 0)
        score -= costOfGap + (costPerGapToken * static_cast<double>(gap));
      if (score > link.score)
        link = {match, score, at};
    }
    links.push_back(link);
  }

  const Tokens &old;
  const Tokens &message;
  std::vector<TokenChainLink> links;
};

/// At one end of an `expected-*` text, the tokens `unmatched` are not in the
/// message. Returns how many of `beyond`, the message's tokens past that end of
/// the match, should replace them. Both lists run outwards from the match.
size_t countReplacing(const Tokens &unmatched, const Tokens &beyond) {
  size_t words = llvm::count_if(unmatched, isWordToken);
  if (unmatched.empty())
    return 0;
  if (static_cast<size_t>(llvm::count_if(beyond, isWordToken)) <=
      words + slackAtEnds)
    return beyond.size();
  size_t count = 0;
  for (; words > 0; ++count)
    words -= isWordToken(beyond[count]) ? 1 : 0;
  // A name such as `'std::vector<int>'` is not cut.
  while (count < beyond.size() && beyond[count] != " ")
    ++count;
  return count;
}

/// The tokens of a diagnostic's message that become the new `expected-*` text.
struct MessageTokenRange {
  size_t begin = 0;
  size_t end = 0;
};

/// Extends `window`, the part of the message that becomes the new `expected-*`
/// text, over words of the old text that have moved just outside it, as when
/// two names have changed places.
void includeMovedWords(const Tokens &old, const Tokens &message,
                       MessageTokenRange &window) {
  constexpr size_t reach = 8;
  constexpr size_t shortestName = 4;
  for (StringRef word : old) {
    auto found = llvm::find(message, word);
    size_t at = found - message.begin();
    if (word.size() < shortestName || found == message.end() ||
        at + reach < window.begin || at > window.end + reach ||
        llvm::is_contained(
            ArrayRef(message).slice(window.begin, window.end - window.begin),
            word))
      continue;
    window = {std::min(window.begin, at), std::max(window.end, at + 1)};
    while (window.begin > 0 && message[window.begin - 1] == "'")
      --window.begin;
  }
}

bool isBalanced(ArrayRef<StringRef> tokens) {
  return llvm::count(tokens, "'") % 2 == 0 &&
         llvm::count(tokens, "(") == llvm::count(tokens, ")");
}

/// Extends `window` until its quotes and parentheses are balanced, if those of
/// the old text were.
void closeBrackets(const Tokens &old, const Tokens &message,
                   MessageTokenRange &window) {
  for (size_t end = window.end; isBalanced(old) && end <= message.size(); ++end)
    if (isBalanced(ArrayRef(message).slice(window.begin, end - window.begin))) {
      window.end = end;
      return;
    }
}

double measureSimilarity(const Tokens &old, StringRef text) {
  llvm::StringMap<int> available;
  for (StringRef token : splitTokens(text, /*isRegex=*/false))
    ++available[token.lower()];
  double kept = 0;
  double total = 0;
  for (StringRef token : old)
    if (isWordToken(token) && !isRegexToken(token)) {
      total += scoreOf(token);
      kept += available[token.lower()]-- > 0 ? scoreOf(token) : 0;
    }
  return total == 0 ? 0 : kept / total;
}

/// The words of `some` that `others` lack, whatever their case.
Tokens wordsMissingFrom(const Tokens &others, const Tokens &some) {
  Tokens missing;
  for (StringRef word : some)
    if (isWordToken(word) && !isRegexToken(word) &&
        llvm::none_of(others, [&](StringRef other) {
          return other.contains_insensitive(word);
        }))
      missing.push_back(word);
  return missing;
}

/// Whether two words contrast, as `few` and `many` or two numbers do. Any other
/// pair is taken for synonyms, as `earlier` and `previous` are.
bool areInContrast(StringRef one, StringRef other) {
  constexpr std::array contrasts{"few many",
                                 "fewer less more greater",
                                 "small large",
                                 "short long",
                                 "first last",
                                 "left right",
                                 "before after",
                                 "start begin end",
                                 "minimum maximum",
                                 "lower upper",
                                 "positive negative",
                                 "true false",
                                 "with without",
                                 "read write",
                                 "load store",
                                 "input output",
                                 "operand result",
                                 "source destination",
                                 "implicit explicit",
                                 "signed unsigned",
                                 "public protected private",
                                 "lvalue rvalue",
                                 "constructor destructor",
                                 "copy move",
                                 "increment decrement",
                                 "overflow underflow",
                                 "division remainder",
                                 "declaration definition"};
  return (isDigit(one.front()) && isDigit(other.front())) ||
         llvm::any_of(contrasts, [&](StringRef words) {
           return llvm::is_contained(llvm::split(words, ' '), one) &&
                  llvm::is_contained(llvm::split(words, ' '), other);
         });
}

/// Whether `word`, which is one of `tokens`, stands alone between quotes.
bool isQuotedName(StringRef word, const Tokens &tokens) {
  auto at = std::ranges::find(tokens, word.data(), &StringRef::data);
  return at != tokens.begin() && at + 1 < tokens.end() && at[-1] == "'" &&
         at[1] == "'";
}

/// Whether `word` by itself tells one fault from another, as `ambiguous` does
/// in `call to constructor of 'S' is ambiguous`.
bool namesTheFault(StringRef word) {
  return llvm::is_contained({"ambiguous", "deleted", "deprecated", "duplicate",
                             "incomplete", "negative", "null", "private",
                             "protected", "unavailable", "undeclared",
                             "uninitialized", "zero"},
                            word);
}

/// Whether the texts differ only in that two words have changed places, as in
/// `pointer to integer` and `integer to pointer`.
bool exchangesTwoWords(const Tokens &old, const Tokens &reworded) {
  std::vector<std::pair<StringRef, StringRef>> changes;
  for (auto [was, is] : llvm::zip(old, reworded))
    if (was != is)
      changes.emplace_back(was, is);
  return changes.size() == 2 && changes[0].first == changes[1].second &&
         changes[0].second == changes[1].first;
}

bool mayMeanOtherwise(const Tokens &old, const Tokens &reworded,
                      const Tokens &message) {
  if (exchangesTwoWords(old, reworded) ||
      llvm::any_of(wordsMissingFrom(message, old), namesTheFault))
    return true;
  Tokens lost = wordsMissingFrom(reworded, old);
  Tokens gained = wordsMissingFrom(old, reworded);
  if (lost.size() == 1 && gained.empty())
    return lost.front().data() == old.front().data() &&
           !wordsMissingFrom(reworded, message).empty();
  if (lost.empty() || lost.size() != gained.size())
    return false;
  return llvm::all_of(llvm::zip(lost, gained), [&](const auto &change) {
    auto [was, is] = change;
    return areInContrast(was, is) ||
           (isQuotedName(was, old) && isQuotedName(is, reworded));
  });
}

} // namespace

std::string textForMessage(StringRef message,
                           ArrayRef<std::string> privatePaths) {
  std::string text = message.str();
  // Cut the message at each string that would end the `{{...}}` text or the
  // comment, or that lit would take for a directive.
  for (StringRef unsafe : {"{{", "}}", "*/", "\\n", "RUN:", "\r"})
    text = replaceAll(text, unsafe, "\n");
  for (const std::string &path : privatePaths)
    for (size_t at = 0;
         !path.empty() && (at = text.find(path)) != std::string::npos;)
      text.replace(at, text.find_first_of(" )'\n", at + path.size()) - at,
                   "\n");
  std::vector<StringRef> parts = splitLines(text);
  if (parts.empty())
    return "";
  // Prefer the message's first part if it is this long, since the start says
  // what the message is about. Otherwise take the longest part.
  constexpr size_t tellingLength = 20;
  StringRef part = parts.front().size() >= tellingLength
                       ? parts.front()
                       : std::ranges::max(parts, {}, &StringRef::size);
  return part.ltrim("{ ").rtrim("} \\").str();
}

RewordedExpectationText reword(StringRef text, bool isRegex, StringRef message,
                               ArrayRef<std::string> privatePaths) {
  Tokens old = splitTokens(text, isRegex);
  Tokens tokens = splitTokens(message, /*isRegex=*/false);
  tokens.resize(std::min(tokens.size(), mostTokens));
  std::vector<AlignedToken> chain = TokenAligner(old, tokens).run();
  if (chain.empty())
    return {textForMessage(message, privatePaths), 0, isRegex};

  auto reversed = [](ArrayRef<StringRef> some) {
    return Tokens(some.rbegin(), some.rend());
  };
  MessageTokenRange window{chain.front().begin, chain.back().end};
  window.begin -=
      countReplacing(reversed(ArrayRef(old).take_front(chain.front().index)),
                     reversed(ArrayRef(tokens).take_front(window.begin)));
  window.end += countReplacing(ArrayRef(old).drop_front(chain.back().index + 1),
                               ArrayRef(tokens).drop_front(window.end));
  if (!isRegex) {
    includeMovedWords(old, tokens, window);
    closeBrackets(old, tokens, window);
  }

  auto [at, end] = window;
  RewordedExpectationText result;
  std::string literal;
  for (const AlignedToken &match : chain) {
    std::string gap =
        llvm::join(ArrayRef(tokens).slice(at, match.begin - at), "");
    StringRef kept = old[match.index];
    // The old text may have begun or ended in the middle of a word. Spell that
    // word in full unless it is still at that end of the new text.
    if (!isRegexToken(kept) &&
        (match.index == 0 && tokens[match.begin].ends_with(kept)
             ? match.begin != window.begin
             : match.end != window.end))
      kept = tokens[match.begin];
    result.text += gap + kept.str();
    literal += gap + (isRegexToken(kept) ? " " : kept.str());
    at = match.end;
  }
  std::string tail = llvm::join(ArrayRef(tokens).slice(at, end - at), "");
  result.text += tail;
  literal += tail;

  // Cut the new text short at anything that cannot stand in an expectation,
  // such as `}}` or a private path.
  if (std::string safe = textForMessage(literal, privatePaths);
      safe != StringRef(literal).ltrim("{ ").rtrim("} \\") ||
      (!isRegex && result.text.ends_with("}")))
    result.text = isRegex ? textForMessage(message, privatePaths) : safe;
  result.losesRegex =
      isRegex && StringRef(result.text).count("{{") < text.count("{{");
  result.similarity = measureSimilarity(old, result.text);
  result.mayMeanOtherwise =
      mayMeanOtherwise(old, splitTokens(result.text, isRegex), tokens);
  return result;
}

} // namespace recheck::edits::verifying
