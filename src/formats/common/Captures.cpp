#include "Captures.h"

#include "StableNames.h"
#include "recheck/lit/Directives.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

namespace recheck::formats {
namespace {

using Naming = IrValueKind::Naming;

bool isStemAndNumber(StringRef name, StringRef stem) {
  return name.consume_front_insensitive(stem) && consistsOf(name, isDigit);
}

/// Makes a FileCheck variable's name of `text`. FileCheck takes letters, digits
/// and `_`, after an optional `$`.
std::string toVariableName(StringRef text) {
  std::string name;
  for (char c : text)
    name += isWordChar(c) || (c == '$' && name.empty() && text.size() > 1)
                ? llvm::toUpper(c)
                : '_';
  size_t first = name.front() == '$' ? 1 : 0;
  if (isDigit(name[first]))
    name.insert(first, "_");
  // Append `_` to a name that ends in one of lit's keywords. lit would take
  // `[[DRY_RUN:%.*]]` for a RUN line.
  if (lit::endsInKeyword(name))
    name += '_';
  return name;
}

/// Whether `ref` is spelled like `%.x`. Older releases of LLVM's scripts take
/// `%.x` and the block label `.x:` for two different values.
bool isDotted(const IrValueMention &ref) {
  return ref.name.starts_with(".") && ref.before.ends_with("%");
}

} // namespace

class CaptureAssigner::BlockRewriter {
public:
  BlockRewriter(CaptureAssigner &captures, const Request &request)
      : captures(captures), options(captures.options), request(request) {
    ArrayRef<std::string> prefixes = request.prefixes;
    if (options.separatePrefixes)
      prefixes = prefixes.take_back();
    for (const std::string &prefix : llvm::reverse(prefixes))
      visible.push_back(&captures.scopes[prefix]);
  }

  void rewrite(std::vector<std::string> &lines, ValueScanner scan) {
    for (const std::string &line : lines) {
      firstMention.push_back(refs.size());
      scan(line, refs);
    }
    firstMention.push_back(refs.size());
    if (refs.empty())
      return;
    variables.reserve(refs.size());
    for (const IrValueMention &ref : refs)
      variables.push_back(&variableFor(ref));

    separateCollisions();
    if (!request.oldChecks.empty())
      keepOldNames(lines);
    for (size_t index = 0; index < lines.size(); ++index)
      if (firstMention[index] != firstMention[index + 1])
        lines[index] = substitute(lines[index], index);

    if (request.rememberGlobals)
      for (auto &[key, variable] : newGlobals.variables) {
        visible.front()->names.insert(variable.name);
        visible.front()->variables[key] = std::move(variable);
      }
  }

private:
  Variable &variableFor(const IrValueMention &ref) {
    llvm::SmallString<32> key;
    key += ref.valueClass->space;
    key += isDotted(ref) && !options.dotInEveryName ? "%" : "";
    key += ref.name;

    if (ref.valueClass->naming == Naming::Local) {
      auto [entry, isNew] = locals.try_emplace(key);
      Variable &variable = entry->second;
      if (isNew)
        variable = {ref.valueClass, nameOf(ref), ref.before.str(),
                    ref.after.str()};
      if (variable.before != ref.before)
        variable.before.clear();
      if (variable.after != ref.after)
        variable.after.clear();
      return variable;
    }

    for (Scope *scope : visible)
      if (auto known = scope->variables.find(key);
          known != scope->variables.end())
        return known->second;
    auto [entry, isNew] = newGlobals.variables.try_emplace(key);
    if (isNew) {
      std::string name = nameOf(ref);
      if (options.renameGlobal)
        options.renameGlobal(request.prefixes.back(), ref.name, name);
      if (options.dollarGlobals && name.front() != '$')
        name.insert(0, "$");
      newGlobals.names.insert(name);
      entry->second = {ref.valueClass, std::move(name)};
    }
    return entry->second;
  }

  std::string nameOf(const IrValueMention &ref) {
    StringRef stem = ref.valueClass->stem;
    StringRef name = ref.name.ltrim("!%");
    if (ref.valueClass->naming == Naming::Counted) {
      llvm::StringMap<size_t> &seen = captures.counters[stem];
      return stem.str() +
             std::to_string(
                 seen.try_emplace(name, seen.size() + 1).first->second);
    }
    if (consistsOf(name, isDigit))
      return (stem + name).str();
    if (options.dotInEveryName ? name.starts_with(".") : isDotted(ref))
      return toVariableName("dot" + name.drop_front().str());
    if (isStemAndNumber(name, stem))
      return toVariableName(options.clashPrefix + name.str());
    std::string variable = toVariableName(name);
    if ((options.reservedNames != nullptr &&
         options.reservedNames->contains(variable)) ||
        llvm::any_of(options.reservedStems, [&](StringRef reserved) {
          return isStemAndNumber(name, reserved);
        }))
      variable += '_';
    return variable;
  }

  /// Renames captures whose names collide. Two values may share a FileCheck
  /// variable, as `%tmp1` and `%1` share `TMP1`, unless one is used after the
  /// other has redefined the variable. In that case the later value gets
  /// another name.
  void separateCollisions() {
    llvm::StringMap<Variable *> holders;
    // For each variable name with a collision, the value that keeps the name.
    llvm::StringMap<Variable *> keepers;
    llvm::SmallPtrSet<Variable *, 32> seen;
    for (Variable *variable : variables) {
      Variable *&holder = holders[variable->name];
      bool isDefinition = !variable->defined && seen.insert(variable).second;
      if (!isDefinition && holder != nullptr && holder != variable)
        keepers[variable->name] = nullptr;
      holder = variable;
    }
    if (keepers.empty())
      return;

    for (Variable *variable : variables)
      if (auto found = keepers.find(variable->name);
          found != keepers.end() &&
          (found->second == nullptr || variable->defined))
        found->second = variable;
    for (Variable *variable : variables) {
      Variable *keeper = keepers.lookup(variable->name);
      if (keeper == nullptr || keeper == variable || variable->defined)
        continue;
      std::string base = variable->name + "_";
      for (unsigned number = 1;
           !holders.try_emplace(variable->name, variable).second; ++number)
        variable->name = base + std::to_string(number);
    }
  }

  void keepOldNames(ArrayRef<std::string> lines) {
    llvm::StringSet<> arguments;
    for (size_t at = 0; at < firstMention[request.fixedLines]; ++at)
      arguments.insert(variables[at]->name);

    std::vector<CheckWithoutVariables> old;
    old.reserve(request.oldChecks.size());
    for (StringRef check : request.oldChecks)
      old.push_back(shapeOfCheck(check, options.blockCapturesPairUp));
    std::vector<CheckWithoutVariables> fresh;
    fresh.reserve(lines.size());
    for (size_t index = request.fixedLines; index < lines.size(); ++index) {
      CheckWithoutVariables &shape = fresh.emplace_back();
      StringRef rest = forEachMention(
          lines[index], index, [&](StringRef text, auto &, Variable &variable) {
            shape.text += text;
            shape.text += CheckWithoutVariables::hole;
            shape.variables.push_back(variable.name);
          });
      shape.text += rest;
      shape.text = StringRef(shape.text).trim().str();
    }

    llvm::StringMap<std::string> renamed =
        stabilizeNames(old, fresh, [&](StringRef name) {
          return arguments.contains(name) || newGlobals.names.contains(name) ||
                 llvm::any_of(visible, [&](const Scope *scope) {
                   return scope->names.contains(name);
                 });
        });
    for (auto &[key, variable] : locals)
      if (auto found = renamed.find(variable.name); found != renamed.end())
        variable.name = found->second;
  }

  /// Calls `visit` with each IR value that `line` mentions, the text before it,
  /// and its variable. Returns the text after the last value.
  template <typename Visit>
  StringRef forEachMention(StringRef line, size_t index, Visit visit) {
    for (size_t at = firstMention[index]; at < firstMention[index + 1]; ++at) {
      const IrValueMention &ref = refs[at];
      visit(line.take_front(ref.before.begin() - line.begin()), ref,
            *variables[at]);
      line = line.drop_front(ref.after.end() - line.begin());
    }
    return line;
  }

  std::string substitute(StringRef line, size_t index) {
    std::string result;
    result.reserve(2 * line.size());
    StringRef rest = forEachMention(
        line, index,
        [&](StringRef text, const IrValueMention &ref, Variable &value) {
          StringRef pattern = value.valueClass->pattern;
          result += text;
          result += value.before.empty() ? ref.before : "";
          result += pattern.empty() ? "[[#" : "[[";
          result += value.name;
          if (!value.defined) {
            result += ':';
            result += value.before;
            result += pattern;
            result += value.after;
          }
          value.defined = true;
          result += "]]";
          result += value.after.empty() ? ref.after : "";
        });
    result += rest;
    return result;
  }

  CaptureAssigner &captures;
  const Options &options;
  const Request &request;
  /// The captures of globals that this block of checks may use, grouped by the
  /// prefix that defined them. Those of the block's own prefix come first.
  std::vector<Scope *> visible;
  Scope newGlobals;
  Variables locals;
  /// Each mention of an IR value in the checks, and its FileCheck variable.
  std::vector<IrValueMention> refs;
  std::vector<Variable *> variables;
  /// For each line, the index in `refs` of the first value that it mentions. A
  /// last entry holds the size of `refs`.
  std::vector<size_t> firstMention;
};

void CaptureAssigner::apply(std::vector<std::string> &lines, ValueScanner scan,
                            const Request &request) {
  BlockRewriter(*this, request).rewrite(lines, scan);
}

std::vector<StringRef>
CaptureAssigner::globalsOf(ArrayRef<std::string> prefixes, char space) const {
  std::vector<StringRef> names;
  for (const std::string &prefix : prefixes)
    if (auto scope = scopes.find(prefix); scope != scopes.end())
      for (StringRef key : scope->second.variables.keys())
        if (key.front() == space)
          names.push_back(key.drop_front());
  return names;
}

} // namespace recheck::formats
