#include "recheck/languages/Expectations.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"
#include "recheck/testfile/TestFile.h"

#include "llvm/Support/Regex.h"

#include <map>

namespace recheck::languages {
namespace {

using lit::VerifierKind;

bool isDirectiveChar(char c) { return isWordChar(c) || c == '-'; }

/// The length of the backslash and line break that `text` starts with, or 0.
size_t spliceLength(StringRef text) {
  if (text.starts_with("\\\n"))
    return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

void skipSpace(StringRef &text) {
  while (!text.empty() &&
         (llvm::isSpace(text.front()) || spliceLength(text) != 0))
    text = text.drop_front();
}

/// The length of the literal that starts at `text[at]`, a quote. A quote that
/// opens none, as in `1'000` or `#error don't`, has length 1.
size_t literalLength(StringRef text, size_t at) {
  char quote = text[at];
  StringRef before = text.take_front(at);
  StringRef word = before.take_back(
      llvm::find_if_not(llvm::reverse(before), isWordChar) - before.rbegin());
  StringRef rest = text.substr(at + 1);
  if (quote == '\'' && !word.empty() && isDigit(word.front()))
    return 1;
  if (quote == '"' &&
      llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, word)) {
    std::string close = ")" + rest.split('(').first.take_front(17).str() + '"';
    if (size_t end = rest.find(close); end != StringRef::npos)
      return 1 + end + close.size();
  }
  for (size_t end = 0; end < rest.size() && rest[end] != '\n'; ++end)
    if (rest[end] == quote)
      return end + 2;
    else if (rest[end] == '\\')
      end += std::max<size_t>(spliceLength(rest.substr(end)), 2) - 1;
  return 1;
}

/// Splits a word such as `cxx11-error-re` into the parts of `found`.
bool readDirectiveName(StringRef word, VerifyExpectation &found) {
  found.regexSuffix = word.take_back(word.ends_with("-re") ? 3 : 0);
  word = word.drop_back(found.regexSuffix.size());
  for (StringRef severity :
       {"error", "warning", "remark", "note", noDiagnostics.data()})
    if (StringRef prefix = word; prefix.consume_back(severity) &&
                                 prefix.consume_back("-") && !prefix.empty()) {
      found.prefix = prefix;
      found.severity = word.take_back(severity.size());
      return true;
    }
  return false;
}

StringRef consumeLocation(StringRef &text) {
  StringRef start = text;
  if (!text.consume_front("@"))
    return start.take_front(0);
  StringRef file = text.take_until([](char c) { return c == ':' || c == '{'; });
  if (text.consume_front("+") || text.consume_front("-") ||
      (!text.empty() && isDigit(text.front()))) {
    consumeWhile(text, isDigit);
  } else if (text.consume_front("#") ||
             (!text.substr(file.size()).starts_with(":") &&
              !text.consume_front("*"))) {
    consumeWhile(text, isDirectiveChar);
  } else if (start.size() == text.size() + 1) {
    text = text.drop_front(file.size() + 1);
    if (!text.consume_front("*"))
      consumeWhile(text, isDigit);
  }
  return start.drop_back(text.size());
}

/// Reads `{{text}}`, in which such pairs of braces nest. Without `-re`, a text
/// may have more braces around it.
bool consumeBraces(StringRef &text, VerifyExpectation &found) {
  size_t braces = text.take_while([](char c) { return c == '{'; }).size();
  if (braces < 2)
    return false;
  braces = found.isRegex() ? 2 : braces;
  std::string open(braces, '{');
  std::string close(braces, '}');
  StringRef inside = text.drop_front(braces);
  int depth = 1;
  for (StringRef rest = inside; !rest.empty();) {
    if (rest.consume_front(open)) {
      ++depth;
    } else if (!rest.consume_front(close)) {
      rest = rest.drop_front();
    } else if (--depth == 0) {
      found.spelling = inside.drop_back(rest.size() + braces);
      text = rest;
      return true;
    }
  }
  return false;
}

/// Reads a directive at the start of `text`, and removes it or else one word.
std::optional<VerifyExpectation> consumeClangDirective(StringRef &text) {
  StringRef start = text;
  // Leave digits and dashes at the end of the word unread. They are the count
  // of expected diagnostics, such as `0-1`, and not part of the directive's
  // name.
  StringRef word = text.take_while(isDirectiveChar).rtrim("-0123456789");
  text = text.drop_front(word.size());
  VerifyExpectation found;
  if (!readDirectiveName(word, found))
    return std::nullopt;
  found.location = found.count = found.spelling = text.take_front(0);
  if (found.severity != noDiagnostics) {
    found.location = consumeLocation(text);
    skipSpace(text);
    found.count = consumeWhile(
        text, [](char c) { return isDigit(c) || c == '+' || c == '-'; });
    skipSpace(text);
    if (!consumeBraces(text, found))
      return std::nullopt;
  }
  found.whole = start.drop_back(text.size());
  return found;
}

/// Whether `rest` begins where a directive or a marker can: at the start of
/// `comment`, or after white space.
bool startsWord(StringRef comment, StringRef rest) {
  StringRef before = comment.drop_back(rest.size());
  return (!before.empty() && llvm::isSpace(before.back())) ||
         before.ends_with("//") || before.ends_with("/*");
}

/// Finds the line number of a place in a test's text, and the `split-file`
/// separator above a line.
class LineNumberFinder {
public:
  explicit LineNumberFinder(StringRef text) : lines(splitLines(text)) {
    for (auto [index, line] : llvm::enumerate(lines))
      if (testfile::partStartedBy(line))
        separators.push_back(index + 1);
    if (text.contains("-leading-lines"))
      countsInParts = false;
  }

  unsigned lineOf(StringRef part) const {
    return llvm::partition_point(
               lines,
               [&](StringRef line) { return line.begin() <= part.begin(); }) -
           lines.begin();
  }

  /// The line of the separator above `line`; 0 if there is none.
  unsigned partOf(unsigned line) const {
    auto next = llvm::upper_bound(separators, line);
    return next == separators.begin() ? 0 : next[-1];
  }

  /// What to add to an absolute location such as `@12`, in an expectation on
  /// `line`, to get a line of the test. It is not 0 if locations count from the
  /// start of a `split-file` part.
  unsigned baseOf(unsigned line) const {
    return countsInParts ? partOf(line) : 0;
  }

private:
  std::vector<StringRef> lines;
  std::vector<unsigned> separators;
  bool countsInParts = true;
};

/// The line that an expectation points to, if it has no location or one such as
/// `@+1` or `@12`; else 0.
unsigned findNumberedTarget(const VerifyExpectation &found,
                            const LineNumberFinder &lines) {
  StringRef place = found.location.substr(1);
  unsigned number = 0;
  if (found.location.empty())
    return found.commentLine;
  if (place.ltrim("+-").getAsInteger(10, number))
    return 0;
  if (place.starts_with("-"))
    return found.commentLine - std::min(number, found.commentLine);
  return number + (place.starts_with("+") ? found.commentLine
                                          : lines.baseOf(found.commentLine));
}

std::vector<VerifyExpectation> findClangExpectations(StringRef text) {
  LineNumberFinder lines(text);
  std::vector<VerifyExpectation> all;
  std::map<std::pair<unsigned, StringRef>, unsigned> markers;
  for (StringRef comment : findCComments(text)) {
    unsigned line = lines.lineOf(comment);
    for (StringRef rest = comment; !rest.empty();) {
      if (!startsWord(comment, rest) ||
          (!isAlpha(rest.front()) && rest.front() != '#')) {
        rest = rest.drop_front();
      } else if (rest.consume_front("#")) {
        markers.try_emplace(
            {lines.partOf(line), consumeWhile(rest, isDirectiveChar)}, line);
      } else if (std::optional<VerifyExpectation> found =
                     consumeClangDirective(rest)) {
        found->comment = comment;
        found->commentLine = line;
        found->target = findNumberedTarget(*found, lines);
        all.push_back(*found);
      }
    }
  }
  for (VerifyExpectation &each : all)
    if (StringRef name = each.location; name.consume_front("@#"))
      each.target = markers[{lines.partOf(each.commentLine), name}];
  return all;
}

/// Reads the expectation on a line of MLIR, if any. MLIR takes only one from a
/// line, and its text ends with the line.
std::optional<VerifyExpectation> readMlirLine(StringRef line) {
  line = line.rtrim();
  for (size_t at = 0; (at = line.find("expected-", at)) != StringRef::npos;
       ++at) {
    StringRef rest = line.substr(at);
    VerifyExpectation found{.whole = rest};
    if (!readDirectiveName(consumeWhile(rest, isDirectiveChar), found) ||
        found.prefix != "expected" || found.severity == noDiagnostics)
      continue;
    if (rest.ltrim(' ').starts_with("@"))
      rest = rest.ltrim(' ');
    found.location = consumeLocation(rest);
    rest = rest.ltrim(' ');
    found.count = rest.take_front(0);
    if (!rest.consume_front("{{") || !rest.consume_back("}}"))
      continue;
    found.spelling = rest;
    found.comment = line.substr(std::min(line.take_front(at).rfind("//"), at));
    return found;
  }
  return std::nullopt;
}

std::vector<VerifyExpectation> findMlirExpectations(StringRef text) {
  LineNumberFinder lines(text);
  std::vector<VerifyExpectation> all;
  // `@above` and `@below` pass over the lines that have an expectation.
  unsigned lastOther = 0;
  size_t firstWaiting = 0;
  for (auto [index, line] : llvm::enumerate(splitLines(text))) {
    unsigned number = index + 1;
    if (std::optional<VerifyExpectation> found = readMlirLine(line)) {
      found->commentLine = number;
      found->target = found->location == "@above"
                          ? lastOther
                          : findNumberedTarget(*found, lines);
      all.push_back(*found);
      continue;
    }
    lastOther = number;
    for (; firstWaiting < all.size(); ++firstWaiting)
      if (all[firstWaiting].location == "@below")
        all[firstWaiting].target = number;
  }
  return all;
}

} // namespace

std::vector<StringRef> findCComments(StringRef text) {
  std::vector<StringRef> comments;
  for (size_t at = 0;
       (at = text.find_first_of("/\"'", at)) != StringRef::npos;) {
    StringRef rest = text.substr(at);
    size_t length = 1;
    if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
      comments.push_back(rest.take_front(length));
    } else if (rest.starts_with("//")) {
      while ((length = rest.find('\n', length + 1)) != StringRef::npos &&
             rest.take_front(length).rtrim('\r').ends_with("\\")) {
      }
      length =
          comments.emplace_back(rest.take_front(length).rtrim('\r')).size();
    } else if (rest.front() != '/') {
      length = literalLength(text, at);
    }
    at += length;
  }
  return comments;
}

std::string VerifyExpectation::text() const {
  return replaceAll(replaceAll(spelling, "\\\r\n", ""), "\\\n", "");
}

unsigned VerifyExpectation::leastCount() const {
  unsigned least = 1;
  count.take_while(isDigit).getAsInteger(10, least);
  return least;
}

bool VerifyExpectation::matches(StringRef message) const {
  return isRegex() ? llvm::Regex(regexOfExpectation(text())).match(message)
                   : message.contains(text());
}

std::string regexOfExpectation(StringRef text) {
  std::string regex;
  while (text.contains("{{")) {
    auto [literal, rest] = text.split("{{");
    auto [inside, after] = rest.split("}}");
    regex += llvm::Regex::escape(literal) + "(" + inside.str() + ")";
    text = after;
  }
  return regex + llvm::Regex::escape(text);
}

std::vector<VerifyExpectation> findExpectations(StringRef text,
                                                VerifierKind verifier) {
  return verifier == VerifierKind::Clang ? findClangExpectations(text)
                                         : findMlirExpectations(text);
}

void keepExpectationTargets(Lines &lines, size_t oldLineCount,
                            VerifierKind verifier) {
  // `oldNumbers` has the number that each line had before the edit; an added
  // line takes that of the next old line. `newNumbers` maps old line numbers to
  // new ones.
  std::vector<int64_t> oldNumbers(lines.size() + 1,
                                  static_cast<int64_t>(oldLineCount) + 1);
  std::map<int64_t, int64_t> newNumbers;
  for (size_t index = lines.size(); index-- > 0;) {
    oldNumbers[index] =
        lines[index].isAdded() ? oldNumbers[index + 1] : lines[index].number;
    if (!lines[index].isAdded())
      newNumbers[lines[index].number] = static_cast<int64_t>(index) + 1;
  }
  auto follow = [&](int64_t old) {
    auto kept = newNumbers.lower_bound(old);
    return kept == newNumbers.end() ? old : old + kept->second - kept->first;
  };

  std::string text = testfile::textOf(lines);
  std::vector<StringRef> views = splitLines(text);
  LineNumberFinder finder(text);
  std::vector<VerifyExpectation> all = findExpectations(text, verifier);
  for (const VerifyExpectation &each : llvm::reverse(all)) {
    StringRef place = each.location.substr(1);
    int number = 0;
    if (place.ltrim('+').getAsInteger(10, number))
      continue;
    bool isRelative = !isDigit(place.front());
    int64_t from =
        isRelative ? each.commentLine : finder.baseOf(each.commentLine);
    int64_t now =
        follow((from == 0 ? 0 : oldNumbers[from - 1]) + number) - from;
    if (now == number)
      continue;
    size_t index = finder.lineOf(place) - 1;
    lines[index].text.replace(
        place.begin() - views[index].begin(), place.size(),
        isRelative ? fmt::format("{:+}", now) : std::to_string(now));
  }
}

} // namespace recheck::languages
