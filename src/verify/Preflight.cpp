#include "recheck/verify/Preflight.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSet.h"

namespace recheck {
namespace {

bool isPrefixChar(char c) { return isWordChar(c) || c == '-'; }

struct Directive {
  /// Such as `-NEXT` or `{LITERAL}`.
  StringRef suffix;
  StringRef pattern;
};

std::optional<Directive> directiveAt(StringRef text, size_t at, size_t size) {
  if (at > 0 && isPrefixChar(text[at - 1]))
    return std::nullopt;
  StringRef rest = text.drop_front(at + size);
  StringRef start = rest;
  if (rest.consume_front("-COUNT-"))
    consumeWhile(rest, isDigit);
  else
    for (StringRef suffix :
         {"-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"})
      if (rest.consume_front(suffix))
        break;
  rest.consume_front("{LITERAL}");
  StringRef suffix = start.drop_back(rest.size());
  if (!rest.consume_front(":"))
    return std::nullopt;
  return Directive{suffix, rest};
}

/// The earliest directive of a line, unless a comment prefix precedes it.
std::optional<Directive> findDirective(StringRef line,
                                       const lit::FileCheckCall &call) {
  for (size_t at = 0; at < line.size(); ++at) {
    if (!isPrefixChar(line[at]))
      continue;
    StringRef rest = line.drop_front(at);
    for (const std::string &prefix : call.prefixes)
      if (rest.starts_with(prefix))
        if (auto found = directiveAt(line, at, prefix.size()))
          return found;
    StringRef word = rest.take_while(isPrefixChar);
    bool isComment = call.commentPrefixes.empty()
                         ? word == "RUN" || word == "COM"
                         : llvm::is_contained(call.commentPrefixes, word);
    if (isComment && rest.drop_front(word.size()).starts_with(":"))
      break;
    at += word.size();
  }
  return std::nullopt;
}

/// Consumes the inside of `[[...]]`; gives nothing if its brackets are amiss.
std::optional<StringRef> consumeVariable(StringRef &text) {
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && text.substr(at).starts_with("]]")) {
      StringRef inside = text.take_front(at);
      text = text.drop_front(at + 2);
      return inside;
    }
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '[')
      ++depth;
    else if (text[at] == ']' && depth-- == 0)
      break;
  }
  return std::nullopt;
}

class VariableTracker {
public:
  explicit VariableTracker(const lit::FileCheckCall &call) {
    for (StringRef definition : call.definitions)
      define(definition.split('=').first);
  }

  void endScope() { locals.clear(); }

  /// What is wrong with `pattern`; empty if nothing is.
  std::string scan(StringRef pattern) {
    while (!pattern.empty()) {
      consumeWhile(pattern, [](char c) { return c != '[' && c != '{'; });
      if (pattern.consume_front("{{")) {
        pattern = pattern.split("}}").second;
      } else if (pattern.starts_with("[[[") || !pattern.consume_front("[[")) {
        pattern = pattern.substr(1);
      } else if (std::optional<StringRef> inside = consumeVariable(pattern)) {
        if (std::string fault = use(*inside); !fault.empty())
          return fault;
      } else {
        return "the brackets of a variable do not match";
      }
    }
    return "";
  }

private:
  void define(StringRef name) {
    (name.starts_with("$") ? globals : locals).insert(name);
  }

  std::string use(StringRef inside) {
    // Numeric expressions are left to FileCheck.
    if (inside.starts_with("@") || inside.starts_with("#"))
      return "";
    StringRef name = inside.split(':').first.rtrim();
    StringRef bare = name.substr(name.starts_with("$") ? 1 : 0);
    if (!consistsOf(bare, isWordChar) || isDigit(bare.front()))
      return ("invalid variable name: " + name).str();
    if (inside.contains(':'))
      define(name);
    else if (!locals.contains(name) && !globals.contains(name))
      return ("undefined variable: " + name).str();
    return "";
  }

  llvm::StringSet<> locals;
  llvm::StringSet<> globals;
};

} // namespace

std::optional<CheckFailure> preflight(const lit::FileCheckCall &call,
                                      StringRef checks) {
  VariableTracker variables(call);
  for (StringRef pattern : call.implicitCheckNot)
    if (std::string fault = VariableTracker(call).scan(pattern);
        !fault.empty() && !fault.starts_with("undefined"))
      return CheckFailure{0, fault};

  for (unsigned number = 1; !checks.empty(); ++number) {
    StringRef line = consumeLine(checks);
    if (!line.contains("[[") &&
        !(call.enableVarScope && line.contains("-LABEL")))
      continue;
    std::optional<Directive> directive = findDirective(line, call);
    if (!directive || directive->suffix.ends_with("{LITERAL}"))
      continue;
    if (call.enableVarScope && directive->suffix == "-LABEL")
      variables.endScope();
    if (std::string fault = variables.scan(directive->pattern); !fault.empty())
      return CheckFailure{number, fault};
  }
  return std::nullopt;
}

bool hasDirective(StringRef text, StringRef prefix) {
  for (size_t at = text.find(prefix); at != StringRef::npos;
       at = text.find(prefix, at + 1))
    if (directiveAt(text, at, prefix.size()))
      return true;
  return false;
}

} // namespace recheck
