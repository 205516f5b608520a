#include "recheck/support/Regex.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <array>
#include <mutex>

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

/// A text that every match of `pattern` contains, such as `llc` for
/// `(?<!-)\bllc\b`. It is the longest run of letters, digits and `%_-` outside
/// all groups, and may be empty.
std::string findRequiredText(StringRef pattern) {
  auto isPlain = [](char c) {
    return llvm::isAlnum(c) || StringRef("%_-").contains(c);
  };
  StringRef longest;
  for (int depth = 0; !pattern.empty();) {
    StringRef run = consumeWhile(pattern, isPlain);
    // Drop the run's last character if a quantifier follows, which may make it
    // optional.
    if (!run.empty() && startsWithAny(pattern, {"?", "*", "{"}))
      run = run.drop_back();
    if (depth == 0 && run.size() > longest.size())
      longest = run;
    // With alternatives, counts, flags such as `(?i)`, or escapes such as
    // `\x41`, the letters need not stand for themselves.
    bool isGroup =
        startsWithAny(pattern, {"(?:", "(?=", "(?!", "(?<=", "(?<!"});
    if (pattern.starts_with("{") || (depth == 0 && pattern.starts_with("|")) ||
        (pattern.starts_with("(?") && !isGroup) ||
        (pattern.size() > 1 && pattern[0] == '\\' &&
         llvm::isAlnum(pattern[1]) &&
         !StringRef("bBdDsSwW").contains(pattern[1])))
      return "";
    depth += pattern.starts_with("(") - pattern.starts_with(")");
    pattern = pattern.substr(pattern.starts_with("[")    ? sizeOfClass(pattern)
                             : pattern.starts_with("\\") ? 2
                                                         : 1);
  }
  return longest.str();
}

} // namespace

struct UserRegex::Engine {
  explicit Engine(StringRef pattern) : written(pattern) {}

  /// Compiles the pattern, unless that was done before.
  Error prepare() {
    std::call_once(isCompiled, [this] {
      if (linear.emplace(translate(written), byteOptions()).ok())
        return;
      PCRE2_SIZE offset = 0;
      StringRef translated = linear->pattern();
      backtracking.reset(pcre2_compile(bytes(translated), translated.size(), 0,
                                       &errorCode, &offset, nullptr));
      limits.reset(pcre2_match_context_create(nullptr));
      pcre2_set_match_limit(limits.get(), backtrackLimit);
    });
    if (linear->ok() || backtracking)
      return Error::success();
    std::array<PCRE2_UCHAR, 256> reason{};
    pcre2_get_error_message(errorCode, reason.data(), reason.size());
    return makeError(ErrorCode::BadOption, unplaced, "invalid pattern '{}': {}",
                     written, reinterpret_cast<const char *>(reason.data()));
  }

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
  /// A literal text that every match contains. An input without it cannot
  /// match, so the pattern need not be compiled for that input.
  std::string requiredText;
  std::once_flag isCompiled;
  std::optional<RE2> linear;
  int errorCode = 0;
  std::unique_ptr<pcre2_code, FunctionDeleter<pcre2_code_free>> backtracking;
  std::unique_ptr<pcre2_match_context,
                  FunctionDeleter<pcre2_match_context_free>>
      limits;
};

Expected<UserRegex> UserRegex::compile(StringRef pattern) {
  UserRegex regex;
  regex.engine = std::make_shared<Engine>(pattern);
  if (Error error = regex.engine->prepare())
    return error;
  return regex;
}

UserRegex UserRegex::compileOnDemand(StringRef pattern) {
  UserRegex regex;
  regex.engine = std::make_shared<Engine>(pattern);
  regex.engine->requiredText = findRequiredText(pattern);
  return regex;
}

const std::string &UserRegex::pattern() const { return engine->written; }

Expected<bool> UserRegex::foundIn(StringRef text) const {
  if (!text.contains(engine->requiredText))
    return false;
  if (Error error = engine->prepare())
    return error;
  if (!engine->backtracking)
    return RE2::PartialMatch({text.data(), text.size()}, *engine->linear);
  Expected<Match> match = find(text);
  if (!match)
    return match.takeError();
  return !match->empty();
}

Expected<UserRegex::Match> UserRegex::find(StringRef text, size_t from) const {
  if (!text.substr(from).contains(engine->requiredText))
    return Match();
  if (Error error = engine->prepare())
    return error;
  if (engine->backtracking)
    return engine->backtrack(text, from);
  int count = engine->linear->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(count);
  Match match;
  if (engine->linear->Match({text.data(), text.size()}, from, text.size(),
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
