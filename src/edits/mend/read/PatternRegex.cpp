#include "PatternRegex.h"

#include "recheck/support/Text.h"

#include <re2/re2.h>

namespace recheck::edits::mending {
namespace {

/// Translates the inside of a POSIX `[...]` for RE2. In POSIX's brackets a
/// backslash stands for itself.
void translateBrackets(StringRef &rest, std::string &out) {
  if (rest.consume_front("^"))
    out += '^';
  if (rest.consume_front("]"))
    out += "\\]";
  while (!rest.empty() && rest.front() != ']') {
    size_t classEnd =
        rest.starts_with("[:") ? rest.find(":]") : StringRef::npos;
    size_t size = classEnd == StringRef::npos ? 1 : classEnd + 2;
    if (size == 1 && (rest.front() == '\\' || rest.front() == '['))
      out += '\\';
    out += rest.take_front(size);
    rest = rest.drop_front(size);
  }
}

std::string translateForRe2(StringRef rest) {
  std::string out;
  while (!rest.empty()) {
    char c = rest.front();
    rest = rest.drop_front();
    if (c == '\\' && !rest.empty()) {
      // FileCheck's regexes are POSIX's, in which `\d` is just a `d`. RE2 would
      // take it for a digit.
      out += re2::RE2::QuoteMeta(rest.take_front().str());
      rest = rest.drop_front();
      continue;
    }
    out += c;
    if (c == '[')
      translateBrackets(rest, out);
  }
  return out;
}

} // namespace

PatternRegex::PatternRegex(StringRef regex, bool ignoreCase)
    : crossesLines(regex.contains("[:space:]") &&
                   !regex.contains("^[:space:]")) {
  if (regex == ".*")
    return;
  re2::RE2::Options options(re2::RE2::Latin1);
  options.set_posix_syntax(true);
  options.set_longest_match(true);
  options.set_never_capture(true);
  options.set_never_nl(!crossesLines);
  options.set_case_sensitive(!ignoreCase);
  options.set_log_errors(false);
  engine = std::make_unique<re2::RE2>(translateForRe2(regex), options);
  if (!engine->ok())
    engine.reset();
}

PatternRegex::~PatternRegex() = default;

std::optional<size_t> PatternRegex::longest(StringRef text,
                                            size_t start) const {
  if (!engine)
    return std::min(text.find('\n', start), text.size());
  re2::StringPiece match;
  if (!engine->Match({text.data(), text.size()}, start, text.size(),
                     re2::RE2::ANCHOR_START, &match, 1))
    return std::nullopt;
  return start + match.size();
}

bool PatternRegex::matches(StringRef text, OutputSpan span) const {
  return !engine || engine->Match({text.data(), text.size()}, span.begin,
                                  span.end, re2::RE2::ANCHOR_BOTH, nullptr, 0);
}

} // namespace recheck::edits::mending
