#include "Globals.h"

#include "llvm/ADT/Hashing.h"

#include <map>

namespace recheck::report {
namespace {

using filecheck::PatternPiece;

/// How many levels of references the hash of a global follows. Debug
/// information refers to itself, so there must be a limit.
constexpr unsigned globalsDepth = 4;

/// Splits a check such as `[[META0]] = !{}` or
/// `attributes #[[ATTR1]] = { cold }` into the capture's name and all that
/// follows it.
std::pair<StringRef, StringRef> globalDefinedBy(StringRef pattern) {
  pattern.consume_front("attributes ");
  pattern = pattern.ltrim("#@!");
  if (!pattern.starts_with("[["))
    return {};
  PatternPiece piece = filecheck::consumePiece(pattern);
  if (piece.body.starts_with("%") || !pattern.starts_with(" = "))
    return {};
  return {piece.name, pattern};
}

/// Adds to `globals` the captures that only number metadata or attributes, as
/// in `!dbg [[DBG3:![0-9]+]]`. If no check defines the metadata, all that is
/// known is where the capture was first seen.
void addAttachments(const Check &check, HashOfEachGlobal &globals,
                    llvm::StringMap<unsigned> &counts) {
  StringRef pattern = check.pattern;
  StringRef unit = check.owner->unit.name;
  if (!pattern.contains(":![0-9]") && !pattern.contains("#[["))
    return;
  for (StringRef previous; !pattern.empty();) {
    PatternPiece piece = filecheck::consumePiece(pattern);
    if (piece.type == PatternPiece::Type::Definition &&
        (piece.body == "![0-9]+" ||
         (piece.body == "[0-9]+" && previous.ends_with(" #"))))
      globals.try_emplace(
          piece.name,
          llvm::hash_combine(unit, unit.empty() ? 0 : ++counts[unit]));
    previous = piece.whole;
  }
}

uint64_t hashOf(StringRef definition, const HashOfEachGlobal &globals) {
  llvm::hash_code hash(1);
  while (!definition.empty()) {
    PatternPiece piece = filecheck::consumePiece(definition);
    auto known = globals.find(piece.name);
    hash = known != globals.end() ? llvm::hash_combine(hash, known->second)
                                  : llvm::hash_combine(hash, piece.whole);
  }
  return hash;
}

HashOfEachGlobal hashGlobals(Checks checks) {
  HashOfEachGlobal globals;
  llvm::StringMap<StringRef> definitions;
  llvm::StringMap<unsigned> counts;
  for (const Check *check : checks) {
    addAttachments(*check, globals, counts);
    if (!check->owner->unit.name.empty())
      continue;
    if (auto [name, rest] = globalDefinedBy(check->pattern); !name.empty()) {
      definitions[name] = rest;
      globals[name] = 0;
    }
  }
  for (unsigned depth = 0; depth < globalsDepth; ++depth) {
    HashOfEachGlobal deeper = globals;
    for (const auto &[name, definition] : definitions)
      deeper[name] = hashOf(definition, globals);
    globals = std::move(deeper);
  }
  return globals;
}

std::map<StringRef, std::vector<StringRef>> patternsByFunction(Checks checks) {
  std::map<StringRef, std::vector<StringRef>> patterns;
  for (const Check *check : checks)
    if (!check->owner->unit.name.empty())
      patterns[check->owner->unit.name].push_back(check->pattern);
  return patterns;
}

/// Makes the name of each global's capture in `pattern` a part of that global's
/// hash, so that renaming the capture counts as a change.
void forbidRenaming(StringRef pattern, HashOfEachGlobal &globals) {
  while (!pattern.empty())
    if (auto known = globals.find(filecheck::consumePiece(pattern).name);
        known != globals.end())
      known->second = llvm::hash_combine(known->second, known->first());
}

} // namespace

OldAndNewGlobals findGlobals(Checks before, Checks after) {
  OldAndNewGlobals globals{hashGlobals(before), hashGlobals(after)};
  if (globals.before.empty())
    return globals;
  auto newPatterns = patternsByFunction(after);
  for (const auto &[function, patterns] : patternsByFunction(before))
    if (patterns == newPatterns[function])
      for (StringRef pattern : patterns) {
        forbidRenaming(pattern, globals.before);
        forbidRenaming(pattern, globals.after);
      }
  return globals;
}

} // namespace recheck::report
