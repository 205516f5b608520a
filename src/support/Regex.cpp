#include "recheck/support/Regex.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <array>

namespace recheck::inline support {
namespace {

constexpr uint32_t backtrackLimit = 10'000'000;

template <auto Free> struct FunctionDeleter {
  template <typename T> void operator()(T *object) const { Free(object); }
};

RE2::Options byteOptions() {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  return options;
}

PCRE2_SPTR bytes(StringRef text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

/// The length of the character class that opens `text`.
size_t sizeOfClass(StringRef text) {
  // A `]` that comes first stands for itself.
  size_t at = text.starts_with("[^") ? 2 : 1;
  do
    at += text.substr(at).starts_with("\\") ? 2 : 1;
  while (at < text.size() && text[at] != ']');
  return at + 1;
}

/// Translates a Python regex for RE2 and PCRE2. Those would take `{,2}` as
/// text, and let `\Z` also match before a final line feed.
std::string translate(StringRef pattern) {
  std::string result;
  while (!pattern.empty()) {
    if (pattern.consume_front("\\Z")) {
      result += "\\z";
      continue;
    }
    size_t size = pattern.front() == '\\' ? 2 : 1;
    if (pattern.front() == '[')
      size = sizeOfClass(pattern);
    result += pattern.take_front(size);
    if (pattern.starts_with("{,") &&
        pattern.drop_front(2).drop_while(isDigit).starts_with("}"))
      result += '0';
    pattern = pattern.substr(size);
  }
  return result;
}

} // namespace

struct UserRegex::Engine {
  explicit Engine(StringRef pattern)
      : written(pattern), linear(translate(pattern), byteOptions()) {}

  Expected<Match> backtrack(StringRef text, size_t from) const {
    std::unique_ptr<pcre2_match_data, FunctionDeleter<pcre2_match_data_free>>
        data(pcre2_match_data_create_from_pattern(backtracking.get(), nullptr));
    int count = pcre2_match(backtracking.get(), bytes(text), text.size(), from,
                            0, data.get(), limits.get());
    if (count == PCRE2_ERROR_NOMATCH)
      return Match();
    if (count < 0)
      return makeError(ErrorCode::Limit, unplaced,
                       "the pattern '{}' reached the match limit", written)
          .withHint("without lookaround and backreferences there is none");
    Match match(pcre2_get_ovector_count(data.get()));
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data.get());
    for (size_t group = 0; group < static_cast<size_t>(count); ++group)
      match[group] = text.slice(bounds[2 * group], bounds[(2 * group) + 1]);
    return match;
  }

  std::string written;
  RE2 linear;
  std::unique_ptr<pcre2_code, FunctionDeleter<pcre2_code_free>> backtracking;
  std::unique_ptr<pcre2_match_context,
                  FunctionDeleter<pcre2_match_context_free>>
      limits;
};

Expected<UserRegex> UserRegex::compile(StringRef pattern) {
  auto engine = std::make_shared<Engine>(pattern);
  if (!engine->linear.ok()) {
    int code = 0;
    PCRE2_SIZE offset = 0;
    StringRef translated = engine->linear.pattern();
    engine->backtracking.reset(pcre2_compile(
        bytes(translated), translated.size(), 0, &code, &offset, nullptr));
    if (!engine->backtracking) {
      std::array<PCRE2_UCHAR, 256> reason{};
      pcre2_get_error_message(code, reason.data(), reason.size());
      return makeError(ErrorCode::BadOption, unplaced,
                       "invalid pattern '{}': {}", pattern,
                       reinterpret_cast<const char *>(reason.data()));
    }
    engine->limits.reset(pcre2_match_context_create(nullptr));
    pcre2_set_match_limit(engine->limits.get(), backtrackLimit);
  }
  UserRegex regex;
  regex.engine = std::move(engine);
  return regex;
}

const std::string &UserRegex::pattern() const { return engine->written; }

Expected<bool> UserRegex::foundIn(StringRef text) const {
  if (!engine->backtracking)
    return RE2::PartialMatch({text.data(), text.size()}, engine->linear);
  Expected<Match> match = find(text);
  if (!match)
    return match.takeError();
  return !match->empty();
}

Expected<UserRegex::Match> UserRegex::find(StringRef text, size_t from) const {
  if (engine->backtracking)
    return engine->backtrack(text, from);
  int count = engine->linear.NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(count);
  Match match;
  if (engine->linear.Match({text.data(), text.size()}, from, text.size(),
                           RE2::UNANCHORED, groups.data(), count))
    for (re2::StringPiece group : groups)
      match.emplace_back(group.data(), group.size());
  return match;
}

Expected<std::string> UserRegex::replaceAll(
    StringRef text,
    function_ref<std::string(const Match &)> replacement) const {
  std::string result;
  size_t copied = 0;
  for (size_t from = 0; from < text.size();) {
    Expected<Match> match = find(text, from);
    if (!match)
      return match.takeError();
    if (match->empty())
      break;
    size_t start = match->front().begin() - text.begin();
    from = start + std::max<size_t>(match->front().size(), 1);
    if (match->front().empty())
      continue;
    result += text.slice(copied, start);
    result += replacement(*match);
    copied = from;
  }
  result += text.drop_front(copied);
  return result;
}

Expected<bool> anyFoundIn(ArrayRef<UserRegex> patterns, StringRef text) {
  for (const UserRegex &pattern : patterns)
    if (Expected<bool> found = pattern.foundIn(text); !found || *found)
      return found;
  return false;
}

std::string escapeRegex(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (StringRef("()[]{}?*+-|^$\\.&~# ").contains(c))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

} // namespace recheck::inline support
