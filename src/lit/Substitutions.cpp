#include "recheck/lit/Substitutions.h"

#include "recheck/lit/Shell.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include <array>

#include "llvm/Support/Path.h"

namespace recheck::lit {
namespace {

constexpr unsigned maxDepth = 64;
constexpr size_t maxLength = size_t{1} << 20;

/// Hides a `%%` while substitutions are made.
constexpr StringLiteral escapedPercent = "\x01p";

struct BuiltinSubstitution {
  StringLiteral name;
  StringLiteral replacement;
};

/// The substitutions that LLVM's suites define, for when lit was not asked.
constexpr auto usualOnes = std::to_array<BuiltinSubstitution>({
    {"%clang_cc1", "clang -cc1 -internal-isystem \x01i -nostdsysteminc"},
    {"%clang_cl", "clang --driver-mode=cl"},
    {"%clang_cpp", "clang --driver-mode=cpp"},
    {"%clang_dxc", "clang --driver-mode=dxc"},
    {"%clangxx", "clang --driver-mode=g++"},
    {"%clang", "clang"},
    {"%extract-encodings", "sed -n 's/.*encoding://p'"},
    {"%llc_dwarf", "llc"},
    {"%python", "python3"},
});

constexpr auto litsOwn = std::to_array<BuiltinSubstitution>({
    {"%{pathsep}", ":"},
    {"%{fs-sep}", "/"},
    {"%{fs-src-root}", "/"},
    {"%{fs-tmp-root}", "/"},
    {"%basename_t", placeholder::sourceName},
    {"%{s:basename}", placeholder::sourceName},
    {"%{t:stem}", placeholder::sourceName},
});

StringRef placeholderFor(char letter) {
  if (letter == 's')
    return placeholder::source;
  if (letter == 'S' || letter == 'p')
    return placeholder::sourceFolder;
  return letter == 't' ? StringRef(placeholder::temporary) : StringRef();
}

/// Consumes `%s`, `%/t`, `%{S:real}` and the like; gives the placeholder.
StringRef consumePath(StringRef &text) {
  StringRef rest = text.drop_front();
  bool braced = rest.consume_front("{");
  std::ignore = rest.consume_front("/e") || rest.consume_front("/");
  StringRef found = rest.empty() ? "" : placeholderFor(rest.front());
  rest = rest.substr(1);
  if (braced && !rest.consume_front(":real}") &&
      !rest.consume_front(":regex_replacement}"))
    return "";
  // `%shlibext` is a project's own substitution, not `%s` and a suffix.
  if (found != placeholder::temporary && !braced && !rest.empty() &&
      isAlpha(rest.front()))
    return "";
  if (!found.empty())
    text = rest;
  return found;
}

StringRef consumeOneOf(ArrayRef<BuiltinSubstitution> builtins,
                       StringRef &text) {
  for (const BuiltinSubstitution &builtin : builtins)
    if (StringRef rest = text; rest.consume_front(builtin.name) &&
                               (builtin.name.back() == '}' || rest.empty() ||
                                !isWordChar(rest.front()))) {
      text = rest;
      return builtin.replacement;
    }
  return "";
}

StringRef consumeLitsOwn(StringRef &text) {
  StringRef replacement = consumeOneOf(litsOwn, text);
  return replacement.empty() ? consumePath(text) : replacement;
}

/// Expands lit's own substitutions in `text`, and the `assumed` ones.
std::string applyBuiltins(StringRef text,
                          ArrayRef<BuiltinSubstitution> assumed) {
  std::string result;
  while (true) {
    result += consumeWhile(text, [](char c) { return c != '%'; });
    if (text.empty())
      return result;
    StringRef replacement = consumeOneOf(assumed, text);
    if (replacement.empty())
      replacement = consumeLitsOwn(text);
    if (replacement.empty()) {
      replacement = "%";
      text = text.drop_front();
    }
    result += replacement;
  }
}

/// The first `%` of `text` that starts like one of lit's own substitutions,
/// with the rest of its word.
StringRef findLeftToLit(StringRef text) {
  while (!(text = text.substr(text.find('%'))).empty()) {
    if (startsWithAny(text.drop_front(),
                      {"s", "S", "p", "t", "T", "/", ":", "{", "basename"}))
      return text.take_until(isBlank);
    text = text.drop_front();
  }
  return "";
}

bool isDefinableName(StringRef name) {
  return name.consume_front("%{") && name.consume_back("}") &&
         consistsOf(
             name,
             [](char c) { return isWordChar(c) || c == '-' || c == ':'; }) &&
         (isAlpha(name.front()) || name.front() == '_');
}

std::string escapePercents(StringRef text) {
  return replaceAll(text, "%%", escapedPercent);
}

Error tooLong(StringRef name) {
  return makeError(ErrorCode::Limit, unplaced,
                   "substituting '{}' makes the RUN line longer than 1 MiB",
                   name);
}

Error substitute(std::string &text, StringRef name, StringRef value) {
  size_t uses = name.empty() ? 0 : StringRef(text).count(name);
  if (uses == 0)
    return Error::success();
  if (text.size() + (uses * value.size()) > maxLength)
    return tooLong(name);
  text = replaceAll(text, name, escapePercents(value));
  return Error::success();
}

/// Consumes the `1` of `\1`, or the `g<1>` of `\g<1>`.
std::optional<size_t> consumeGroup(StringRef &text) {
  StringRef rest = text;
  bool isBracketed = rest.consume_front("g<");
  size_t group = 0;
  if (rest.consumeInteger(10, group) ||
      (isBracketed && !rest.consume_front(">")))
    return std::nullopt;
  text = rest;
  return group;
}

std::string fillGroups(StringRef replacement, const UserRegex::Match &match) {
  std::string result;
  while (!replacement.empty()) {
    result += consumeWhile(replacement, [](char c) { return c != '\\'; });
    if (!replacement.consume_front("\\"))
      break;
    if (std::optional<size_t> group = consumeGroup(replacement)) {
      result += *group < match.size() ? match[*group] : "";
    } else {
      replacement.consume_front("\\");
      result += '\\';
    }
  }
  return escapePercents(result);
}

std::string *valueIn(SubstitutionList &list, StringRef name) {
  auto known = llvm::find_if(
      list, [&](const auto &entry) { return entry.first == name; });
  return known != list.end() ? &known->second : nullptr;
}

/// Replaces each `%if` in a RUN line by the branch that its condition picks.
class LitIfBranchChooser {
public:
  LitIfBranchChooser(StringRef text, function_ref<bool(StringRef)> holds)
      : text(text), holds(holds) {}

  /// Reads to the end, or inside a branch to its `%}`.
  Expected<std::string> readText(unsigned depth) {
    if (depth > maxDepth)
      return makeError(ErrorCode::Limit, unplaced,
                       "'%if' is nested more than {} deep", maxDepth);
    std::string result;
    while (!text.empty()) {
      if (depth > 0 && text.consume_front("%}"))
        return result;
      if (text.consume_front("%if ")) {
        if (Error error = readConditional(depth + 1, result))
          return error;
        continue;
      }
      size_t size = text.starts_with("%%") ? 2 : 1;
      result += text.take_front(size);
      text = text.drop_front(size);
    }
    if (depth > 0)
      return makeError(ErrorCode::BadInput, unplaced,
                       "a branch of '%if' lacks its '%}}'");
    return result;
  }

private:
  Error readConditional(unsigned depth, std::string &result) {
    if (!text.contains("%{"))
      return makeError(ErrorCode::BadInput, unplaced, "'%if' lacks its '%{{'");
    auto [condition, rest] = text.split("%{");
    text = rest;
    bool taken = holds(condition.trim());
    if (Error error = readBranch(depth, taken, result))
      return error;
    if (!text.ltrim().starts_with("%else"))
      return Error::success();
    text = text.split("%else").second.ltrim();
    if (!text.consume_front("%{"))
      return makeError(ErrorCode::BadInput, unplaced,
                       "'%else' lacks its '%{{'");
    return readBranch(depth, !taken, result);
  }

  Error readBranch(unsigned depth, bool taken, std::string &result) {
    Expected<std::string> branch = readText(depth);
    if (!branch)
      return branch.takeError();
    if (taken)
      result += *branch;
    return Error::success();
  }

  StringRef text;
  function_ref<bool(StringRef)> holds;
};

} // namespace

void Substitutions::append(const SubstitutionList &more) {
  llvm::append_range(configured, more);
}

std::vector<std::string> Substitutions::identity() const {
  std::vector<std::string> parts{
      recursionLimit ? std::to_string(*recursionLimit) : "",
      std::to_string(configured.size()), hasSuite() ? "suite" : ""};
  for (const auto &[name, value] : configured)
    llvm::append_values(parts, name, value);
  if (hasSuite())
    for (const SuiteSubstitution &rule : *suite)
      llvm::append_values(parts, rule.pattern.pattern(), rule.replacement);
  return parts;
}

Error Substitutions::define(const Directive &directive) {
  auto [left, right] = StringRef(directive.text).split('=');
  StringRef name = left.trim();
  if (left.size() == directive.text.size() || !isDefinableName(name))
    return makeError(ErrorCode::BadInput, directive.line,
                     "expected '%{{name}} = value'")
        .withHint("a name has letters, digits, '_', '-' and ':', and starts "
                  "with a letter or '_'");
  std::string *known = valueIn(defined, name);
  if (known == nullptr)
    known = valueIn(configured, name);
  if (known == nullptr && suite &&
      llvm::any_of(*suite, [&](const SuiteSubstitution &rule) {
        return rule.pattern.pattern() == name;
      }))
    known = &redefined[name.str()];
  StringRef rest = name;
  bool exists = known != nullptr || !consumeLitsOwn(rest).empty();
  if (exists && directive.keyword == Directive::Keyword::Define)
    return makeError(ErrorCode::BadInput, directive.line,
                     "'{}' is already defined, which lit rejects", name)
        .withHint("REDEFINE changes a substitution");
  if (!exists && directive.keyword == Directive::Keyword::Redefine)
    return makeError(ErrorCode::BadInput, directive.line,
                     "'{}' is not defined, so lit cannot redefine it", name)
        .withHint("use DEFINE; if the suite defines it, add it to "
                  "'substitutions' in .recheck.yaml");
  if (known != nullptr)
    *known = right.trim();
  else // In front, so that its value can use the earlier ones.
    defined.insert(defined.begin(), {name.str(), right.trim().str()});
  return Error::success();
}

Error Substitutions::applyConfigured(
    std::string &text, function_ref<bool(StringRef)> holds) const {
  for (unsigned depth = 0; depth < maxDepth; ++depth) {
    bool changed = false;
    for (auto [name, value] : configured) {
      if (name.empty() || !StringRef(text).contains(name))
        continue;
      if (holds)
        if (Error error = chooseBranches(value, holds).moveInto(value))
          return error;
      if (Error error = substitute(text, name, value))
        return error;
      changed = true;
    }
    if (!changed)
      return Error::success();
  }
  return makeError(
      ErrorCode::Limit, unplaced,
      "substitutions are nested more than {} deep; one may refer to itself",
      maxDepth);
}

Error Substitutions::applySuite(std::string &text) const {
  for (const SuiteSubstitution &rule : *suite) {
    const std::string &pattern = rule.pattern.pattern();
    auto value = redefined.find(pattern);
    auto replacement = [&](const UserRegex::Match &match) {
      return value != redefined.end() ? escapePercents(value->second)
                                      : fillGroups(rule.replacement, match);
    };
    if (Error error = rule.pattern.replaceAll(text, replacement).moveInto(text))
      return error;
    if (text.size() > maxLength)
      return tooLong(pattern);
  }
  return Error::success();
}

Error Substitutions::applyOnce(std::string &text,
                               function_ref<bool(StringRef)> holds) const {
  if (holds)
    if (Error error = chooseBranches(text, holds).moveInto(text))
      return error;
  for (const auto &[name, value] : defined)
    if (Error error = substitute(text, name, value))
      return error;
  if (Error error = applyConfigured(text, holds))
    return error;
  if (suite)
    if (Error error = applySuite(text))
      return error;
  text =
      applyBuiltins(text, suite ? ArrayRef<BuiltinSubstitution>() : usualOnes);
  return Error::success();
}

/// Fails if `text` still has a `DEFINE:` name or a `%if`. lit would pass that
/// to the command, which is never what was meant.
Error Substitutions::checkExpanded(StringRef text) const {
  auto leftOver = [](StringRef name, StringRef advice) {
    return makeError(ErrorCode::BadInput, unplaced,
                     "lit leaves '{}' unexpanded in a substitution's value",
                     name)
        .withHint("{}, or set config.recursiveExpansionLimit", advice);
  };
  for (const auto &[name, _] : defined)
    if (text.contains(name))
      return leftOver(name, "DEFINE it before the one that uses it");
  if (text.contains("%if "))
    return leftOver("%if", "write it in the RUN line");
  return Error::success();
}

Expected<SubstitutionList>
Substitutions::forLit(function_ref<bool(StringRef)> holds) const {
  SubstitutionList list;
  for (const std::string &name : llvm::make_first_range(configured)) {
    std::string value = name;
    if (Error error = applyConfigured(value, holds))
      return error;
    // Leave a name such as `%{flags}` unescaped, since `REDEFINE:` finds a
    // substitution by its exact pattern.
    list.emplace_back(isDefinableName(name) ? name : escapeRegex(name),
                      replaceAll(value, escapedPercent, "%%"));
  }
  if (!suite)
    for (const BuiltinSubstitution &builtin : usualOnes)
      list.emplace_back(builtin.name.str() + R"((?!\w))", builtin.replacement);
  return list;
}

Expected<std::string> Substitutions::apply(StringRef text,
                                           function_ref<bool(StringRef)> holds,
                                           std::string *leftToLit) const {
  // Put a blank before the command, as lit does. Substitution patterns such as
  // " clang " need it to match.
  std::string current = " " + escapePercents(text);
  for (unsigned repeats = 0;; ++repeats) {
    std::string before = current;
    if (Error error = applyOnce(current, holds))
      return error;
    if (!recursionLimit || current == before)
      break;
    if (repeats == *recursionLimit)
      return makeError(ErrorCode::Limit, unplaced,
                       "substitutions are nested more than {} deep, which is "
                       "the limit of the suite",
                       repeats);
  }
  if (holds)
    if (Error error = checkExpanded(current))
      return error;
  if (leftToLit != nullptr)
    *leftToLit = spellPlaceholders(findLeftToLit(current));
  return replaceAll(StringRef(current).trim(), escapedPercent, "%");
}

Expected<std::string> chooseBranches(StringRef text,
                                     function_ref<bool(StringRef)> holds) {
  return LitIfBranchChooser(text, holds).readText(0);
}

StringRef findUnknownSubstitution(StringRef word) {
  if (size_t start = word.find("%{"); start != StringRef::npos)
    if (size_t end = word.find('}', start); end != StringRef::npos)
      return word.slice(start, end + 1);
  // Other than `%{...}`, look for a substitution only at the start of the word
  // or of an option's value. Elsewhere a `%` is as likely to be a register in a
  // `sed` script.
  if (word.starts_with("-"))
    word = word.split('=').second;
  if (word.size() < 2 || word[0] != '%' || !isAlpha(word[1]))
    return "";
  return word.take_while(
      [](char c) { return isWordChar(c) || c == '%' || c == '-'; });
}

Diagnostic unknownSubstitution(StringRef name) {
  return makeError(ErrorCode::BadInput, unplaced, "unknown substitution '{}'",
                   spellPlaceholders(name))
      .withHint("define it in the suite's lit configuration, or under "
                "'substitutions' in .recheck.yaml");
}

std::string fillSource(StringRef word, StringRef test) {
  std::string text = replaceAll(word, placeholder::source, test);
  text = replaceAll(text, placeholder::sourceFolder,
                    llvm::sys::path::parent_path(test));
  return replaceAll(text, placeholder::sourceName,
                    llvm::sys::path::filename(test));
}

std::string spellPlaceholders(StringRef word) {
  std::string text = replaceAll(word, placeholder::sourceName, "%basename_t");
  text = replaceAll(text, placeholder::clangHeaders, "%clang_headers");
  text = replaceAll(text, escapedPercent, "%%");
  std::erase(text, globMark);
  return replaceAll(text, "\x01", "%");
}

} // namespace recheck::lit
