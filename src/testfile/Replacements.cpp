#include "recheck/testfile/Replacements.h"

#include "recheck/support/Diff.h"
#include "recheck/testfile/Ownership.h"

#include <map>
#include <set>

namespace recheck::testfile {
namespace {

using UnitOfLine = std::vector<const CheckedUnitId *>;

bool isSpacing(const Line &line) {
  return StringRef(line.text).trim(" \t;#/").empty();
}

/// For each line, the function or other checked item whose checks it is part
/// of; null for source. A blank line or a bare `;` goes with the checks above
/// it. If there are none, a bare `;` goes with the checks below it.
UnitOfLine findUnits(ArrayRef<Line> lines) {
  UnitOfLine units(lines.size());
  auto unitOf = [](const Line &line) {
    return line.owner && !line.has(LineOwner::Role::Header) &&
                   !line.has(LineOwner::Role::Footer)
               ? &line.owner->unit
               : nullptr;
  };
  for (auto [index, line] : llvm::enumerate(lines))
    if (!isSpacing(line))
      units[index] = unitOf(line);
    else if (index > 0 && units[index - 1] != nullptr)
      units[index] = units[index - 1];
    else if (!StringRef(line.text).trim().empty() && index + 1 < lines.size())
      units[index] = unitOf(lines[index + 1]);
  return units;
}

/// The adjacent checks of one function and prefix, or one line of source.
struct AdjacentChecksOfOneFunction {
  const CheckedUnitId *unit;
  std::string key;
  ArrayRef<Line> lines;
};

std::vector<AdjacentChecksOfOneFunction>
cutIntoStretches(ArrayRef<Line> lines, ArrayRef<const CheckedUnitId *> units) {
  std::vector<AdjacentChecksOfOneFunction> stretches;
  StringRef prefix;
  for (auto [line, unit] : llvm::zip(lines, units)) {
    if (line.owner && !line.owner->prefix.empty())
      prefix = line.owner->prefix;
    // Group lines by function and prefix. Checks outside functions are grouped
    // without their prefix, since the `;.` lines around them have none.
    std::string key;
    if (unit != nullptr)
      key = unit->part + "\n" + unit->name + "\n" +
            (unit->name.empty() ? "" : prefix).str();
    if (unit == nullptr || stretches.empty() || stretches.back().key != key)
      stretches.push_back({unit, std::move(key), line});
    else
      stretches.back().lines = {stretches.back().lines.begin(), &line + 1};
  }
  return stretches;
}

std::optional<CheckedUnitId> copyOf(const CheckedUnitId *unit) {
  return unit != nullptr ? std::optional(*unit) : std::nullopt;
}

/// Makes the replacements for the gap between two unchanged lines, which may
/// hold the checks of many functions. Old and new blocks are paired so that any
/// subset of the replacements leaves the checks in the order of the output.
/// `place` is where the `olds` start.
void pairStretches(ArrayRef<AdjacentChecksOfOneFunction> olds,
                   ArrayRef<AdjacentChecksOfOneFunction> news,
                   const Line *place,
                   std::vector<LineReplacement> &replacements) {
  auto keysOf = [](ArrayRef<AdjacentChecksOfOneFunction> stretches) {
    return llvm::to_vector_of<StringRef>(llvm::map_range(
        stretches, std::mem_fn(&AdjacentChecksOfOneFunction::key)));
  };
  MatchedIndices next;
  auto addUpTo = [&](size_t oldEnd, size_t newEnd) {
    for (; next.oldIndex < oldEnd; ++next.oldIndex) {
      const AdjacentChecksOfOneFunction &old = olds[next.oldIndex];
      replacements.push_back({copyOf(old.unit), old.lines, {}});
      place = old.lines.end();
    }
    for (; next.newIndex < newEnd; ++next.newIndex)
      replacements.push_back({copyOf(news[next.newIndex].unit),
                              {place, place},
                              news[next.newIndex].lines});
  };
  for (auto [was, is] : commonSubsequence(keysOf(olds), keysOf(news))) {
    addUpTo(was, is);
    addUpTo(was + 1, is + 1);
  }
  addUpTo(olds.size(), news.size());
}

/// Checks of globals or of data, which the output has above all functions or
/// below them all.
struct GlobalChecksPlace {
  CheckedUnitId unit;
  bool areBelow = false;

  auto operator<=>(const GlobalChecksPlace &) const = default;
};

bool isOfFunction(const Line &line) {
  return line.has(LineOwner::Role::Unit) && !isDataUnit(line.owner->unit.name);
}

std::map<GlobalChecksPlace, std::vector<const Line *>>
findGlobals(ArrayRef<Line> lines) {
  std::map<GlobalChecksPlace, std::vector<const Line *>> found;
  std::set<StringRef> partsWithFunctions;
  for (const Line &line : lines)
    if (isOfFunction(line))
      partsWithFunctions.insert(line.owner->unit.part);
    else if (line.has(LineOwner::Role::Unit) ||
             line.has(LineOwner::Role::Globals))
      found[{line.owner->unit,
             partsWithFunctions.contains(line.owner->unit.part)}]
          .push_back(&line);
  return found;
}

/// Whether `lines` has new checks of a function on the wrong side of `globals`,
/// whose first line has that `number`.
bool isOvertaken(const GlobalChecksPlace &globals, unsigned number,
                 ArrayRef<Line> lines) {
  const Line *first = std::ranges::find(lines, number, &Line::number);
  return first != lines.end() &&
         llvm::any_of(globals.areBelow ? ArrayRef(first, lines.end())
                                       : ArrayRef(lines.begin(), first),
                      [&](const Line &line) {
                        return line.isAdded() && isOfFunction(line) &&
                               line.owner->unit.part == globals.unit.part;
                      });
}

} // namespace

std::vector<LineReplacement> findReplacements(const Document &before,
                                              const Document &after) {
  ArrayRef<Line> olds = before.lines();
  ArrayRef<Line> news = after.lines();
  UnitOfLine oldUnits = findUnits(olds);
  UnitOfLine newUnits = findUnits(news);
  std::vector<LineReplacement> replacements;
  for (size_t was = 0, is = 0; was <= olds.size() && is <= news.size();) {
    ArrayRef<Line> added =
        news.drop_front(is).take_while(std::mem_fn(&Line::isAdded));
    const Line *kept = added.end();
    size_t keptAt = kept == news.end() ? olds.size() : kept->number - 1;
    assert(keptAt >= was && "the lines that stay keep their order");
    if (keptAt > was || !added.empty())
      pairStretches(cutIntoStretches(olds.slice(was, keptAt - was),
                                     ArrayRef(oldUnits).drop_front(was)),
                    cutIntoStretches(added, ArrayRef(newUnits).drop_front(is)),
                    olds.begin() + was, replacements);
    if (kept != news.end() && kept->text != olds[keptAt].text)
      replacements.push_back({copyOf(oldUnits[keptAt]), olds[keptAt], *kept});
    was = keptAt + 1;
    is += added.size() + 1;
  }
  return replacements;
}

Lines applyReplacements(ArrayRef<Line> old,
                        ArrayRef<LineReplacement> replacements,
                        function_ref<bool(const LineReplacement &)> isTaken) {
  Lines lines;
  const Line *copied = old.begin();
  for (const LineReplacement &replacement : replacements) {
    if (!isTaken(replacement))
      continue;
    assert(replacement.removed.begin() >= copied && "they are in order");
    lines.insert(lines.end(), copied, replacement.removed.begin());
    llvm::append_range(lines, replacement.added);
    copied = replacement.removed.end();
  }
  lines.insert(lines.end(), copied, old.end());
  return lines;
}

Lines applyReplacementsAroundGlobals(
    const Document &before, const Document &after,
    function_ref<bool(const LineReplacement &)> isTaken) {
  std::vector<LineReplacement> all = findReplacements(before, after);
  Lines lines = applyReplacements(before.lines(), all, isTaken);
  auto newGlobals = findGlobals(after.lines());
  // To move the checks of globals, remove their old lines, and put copies of
  // those where the new text has its checks of the same globals.
  std::set<const Line *> moved;
  std::map<const Line *, Lines> copies;
  for (const auto &[globals, olds] : findGlobals(before.lines()))
    if (newGlobals.contains(globals) &&
        isOvertaken(globals, olds.front()->number, lines))
      for (const Line *line : olds) {
        moved.insert(line);
        copies[newGlobals[globals].front()].emplace_back(*line).number = 0;
      }
  for (LineReplacement &replacement : all)
    if (auto copy = copies.find(replacement.added.data());
        copy != copies.end()) {
      replacement.added = copy->second;
      moved.insert(copy->second.data());
    }
  return applyReplacements(
      before.lines(), all, [&](const LineReplacement &each) {
        return isTaken(each) || moved.contains(each.added.data()) ||
               (!each.removed.empty() && moved.contains(each.removed.data()));
      });
}

} // namespace recheck::testfile
