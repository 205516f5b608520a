#include "recheck/lit/Substitutions.h"

#include "recheck/lit/Shell.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

#include <array>

namespace recheck::lit {
namespace {

using llvm::sys::path::parent_path;

constexpr unsigned maxDepth = 64;
constexpr size_t maxLength = size_t{1} << 20;

/// Hides a `%%` while substitutions are made.
constexpr StringLiteral escapedPercent = "\x01p";

struct Builtin {
  StringLiteral name;
  StringLiteral replacement;
};

/// A name stands before any shorter one that it starts with.
constexpr auto builtins = std::to_array<Builtin>({
    {"%clang_cc1", "clang -cc1 -internal-isystem \x01i -nostdsysteminc"},
    {"%clang_cl", "clang --driver-mode=cl"},
    {"%clang_cpp", "clang --driver-mode=cpp"},
    {"%clang_dxc", "clang --driver-mode=dxc"},
    {"%clangxx", "clang --driver-mode=g++"},
    {"%clang", "clang"},
    {"%extract-encodings", "sed -n 's/.*encoding://p'"},
    {"%llc_dwarf", "llc"},
    {"%python", "python3"},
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

StringRef consumeBuiltin(StringRef &text) {
  for (const Builtin &builtin : builtins)
    if (StringRef rest = text; rest.consume_front(builtin.name) &&
                               (builtin.name.back() == '}' || rest.empty() ||
                                !isWordChar(rest.front()))) {
      text = rest;
      return builtin.replacement;
    }
  return consumePath(text);
}

std::string applyBuiltins(StringRef text) {
  std::string result;
  while (true) {
    result += consumeWhile(text, [](char c) { return c != '%'; });
    if (text.empty())
      return result;
    StringRef replacement = consumeBuiltin(text);
    if (replacement.empty()) {
      replacement = "%";
      text = text.drop_front();
    }
    result += replacement;
  }
}

bool isDefinableName(StringRef name) {
  return name.consume_front("%{") && name.consume_back("}") &&
         consistsOf(
             name,
             [](char c) { return isWordChar(c) || c == '-' || c == ':'; }) &&
         (isAlpha(name.front()) || name.front() == '_');
}

/// lit substitutes once, unless a configuration above the test says otherwise.
bool suiteMayRecurse(StringRef test) {
  for (StringRef folder = parent_path(test); !folder.empty();
       folder = parent_path(folder))
    for (StringRef name : {"lit.cfg", "lit.cfg.py", "lit.local.cfg"})
      if (std::optional<std::string> text = llvm::expectedToOptional(
              readFile(fmt::format("{}/{}", folder, name)));
          text && StringRef(*text).contains("recursiveExpansionLimit"))
        return true;
  return false;
}

class BranchChooser {
public:
  BranchChooser(StringRef text, function_ref<bool(StringRef)> holds)
      : text(text), holds(holds) {}

  /// Reads to the end, or inside a branch to its `%}`.
  Expected<std::string> readText(unsigned depth) {
    if (depth > maxDepth)
      return makeError(Code::Limit, unplaced,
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
      return makeError(Code::BadInput, unplaced,
                       "a branch of '%if' lacks its '%}}'");
    return result;
  }

private:
  Error readConditional(unsigned depth, std::string &result) {
    if (!text.contains("%{"))
      return makeError(Code::BadInput, unplaced, "'%if' lacks its '%{{'");
    auto [condition, rest] = text.split("%{");
    text = rest;
    bool taken = holds(condition.trim());
    if (Error error = readBranch(depth, taken, result))
      return error;
    if (!text.ltrim().starts_with("%else"))
      return Error::success();
    text = text.split("%else").second.ltrim();
    if (!text.consume_front("%{"))
      return makeError(Code::BadInput, unplaced, "'%else' lacks its '%{{'");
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

Error Substitutions::define(const Directive &directive) {
  auto [left, right] = StringRef(directive.text).split('=');
  StringRef name = left.trim();
  if (left.size() == directive.text.size() || !isDefinableName(name))
    return makeError(Code::BadInput, directive.line,
                     "expected '%{{name}} = value'")
        .withHint("a name has letters, digits, '_', '-' and ':', and starts "
                  "with a letter or '_'");
  auto known = llvm::find_if(
      custom, [&](const auto &entry) { return entry.first == name; });
  StringRef rest = name;
  bool exists = known != custom.end() || !consumeBuiltin(rest).empty();
  if (exists && directive.keyword == Directive::Keyword::Define)
    return makeError(Code::BadInput, directive.line,
                     "'{}' is already defined, which lit rejects", name)
        .withHint("REDEFINE changes a substitution");
  if (!exists && directive.keyword == Directive::Keyword::Redefine)
    return makeError(Code::BadInput, directive.line,
                     "'{}' is not defined, so lit cannot redefine it", name)
        .withHint("use DEFINE; if the suite defines it, add it to "
                  "'substitutions' in .recheck.yaml");
  if (known != custom.end()) {
    known->second = right.trim();
    return Error::success();
  }
  // In front, so that its value can use the earlier ones.
  custom.insert(custom.begin(), {name.str(), right.trim().str()});
  ++definedCount;
  return Error::success();
}

Expected<std::string> Substitutions::apply(StringRef text) const {
  std::string current = replaceAll(text, "%%", escapedPercent);
  for (unsigned depth = 0; depth < maxDepth; ++depth) {
    bool changed = false;
    for (auto [index, entry] : llvm::enumerate(custom)) {
      const auto &[name, value] = entry;
      size_t uses = name.empty() ? 0 : StringRef(current).count(name);
      if (uses == 0)
        continue;
      if (depth > 0 && index < definedCount && !suiteMayRecurse(test))
        return makeError(Code::BadInput, unplaced,
                         "lit leaves '{}' unexpanded in a substitution's value",
                         name)
            .withHint("a value can use only what is defined before it");
      if (current.size() + (uses * value.size()) > maxLength)
        return makeError(
            Code::Limit, unplaced,
            "substituting '{}' makes the RUN line longer than 1 MiB", name);
      current =
          replaceAll(current, name, replaceAll(value, "%%", escapedPercent));
      changed = true;
    }
    if (!changed)
      return replaceAll(applyBuiltins(current), escapedPercent, "%");
  }
  return makeError(
      Code::Limit, unplaced,
      "substitutions are nested more than {} deep; one may refer to itself",
      maxDepth);
}

Expected<std::string> chooseBranches(StringRef text,
                                     function_ref<bool(StringRef)> holds) {
  return BranchChooser(text, holds).readText(0);
}

StringRef findUnknownSubstitution(StringRef word) {
  if (size_t start = word.find("%{"); start != StringRef::npos)
    if (size_t end = word.find('}', start); end != StringRef::npos)
      return word.slice(start, end + 1);
  // Elsewhere a `%` is as likely to be a register in a `sed` script.
  if (word.starts_with("-"))
    word = word.split('=').second;
  if (word.size() < 2 || word[0] != '%' || !isAlpha(word[1]))
    return "";
  return word.take_while(
      [](char c) { return isWordChar(c) || c == '%' || c == '-'; });
}

std::string spellPlaceholders(StringRef word) {
  std::string text = replaceAll(word, placeholder::sourceName, "%basename_t");
  text = replaceAll(text, placeholder::clangHeaders, "%clang_headers");
  std::erase(text, globMark);
  return replaceAll(text, "\x01", "%");
}

} // namespace recheck::lit
