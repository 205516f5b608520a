#include "recheck/testfile/TakeUnits.h"

#include "recheck/testfile/Ownership.h"

#include <map>
#include <set>

namespace recheck::testfile {
namespace {

using filecheck::Piece;
using IsTaken = function_ref<bool(const Line &)>;

/// Checks that the output has above all functions, or below them all.
struct OuterChecks {
  UnitId unit;
  bool areBelow = false;

  auto operator<=>(const OuterChecks &) const = default;
};

/// The indices of their lines.
using OuterLines = std::map<OuterChecks, std::vector<size_t>>;

bool isOfFunction(const Line &line) {
  return line.has(Owner::Role::Unit) && !isDataUnit(line.owner->unit.name);
}

OuterLines findOuterLines(ArrayRef<Line> lines) {
  OuterLines found;
  std::set<StringRef> partsWithFunctions;
  for (auto [index, line] : llvm::enumerate(lines))
    if (isOfFunction(line))
      partsWithFunctions.insert(line.owner->unit.part);
    else if (line.has(Owner::Role::Unit) || line.has(Owner::Role::Globals))
      found[{line.owner->unit,
             partsWithFunctions.contains(line.owner->unit.part)}]
          .push_back(index);
  return found;
}

/// Whether `lines` has new checks of a function on the wrong side of `outer`,
/// whose first line has that `number`.
bool isOvertaken(const OuterChecks &outer, unsigned number,
                 ArrayRef<Line> lines) {
  const Line *first = std::ranges::find(lines, number, &Line::number);
  return first != lines.end() &&
         llvm::any_of(outer.areBelow ? ArrayRef(first, lines.end())
                                     : ArrayRef(lines.begin(), first),
                      [&](const Line &line) {
                        return line.isAdded() && isOfFunction(line) &&
                               line.owner->unit.part == outer.unit.part;
                      });
}

/// The old lines that are `moved` go where `after` has their like.
Lines interleave(const Document &before, const Document &after, IsTaken isTaken,
                 const OuterLines &moved) {
  std::map<std::pair<UnitId, StringRef>, size_t> oldStarts;
  for (const Block &block : before.blocks())
    oldStarts.try_emplace({block.owner().unit, block.owner().prefix},
                          block.checks.front().index);
  std::map<size_t, Lines> standIns;
  std::set<size_t> gone;
  for (const auto &[outer, indices] : findOuterLines(after.lines()))
    if (auto old = moved.find(outer); old != moved.end()) {
      for (size_t index : indices)
        standIns[index];
      for (size_t index : old->second) {
        standIns[indices.front()].emplace_back(before.lines()[index]).number =
            0;
        gone.insert(index);
      }
    }

  // A bare comment above a label is written as its unit's, and read as
  // another's.
  auto isThereAlready = [&](size_t index) {
    ArrayRef<Line> pair = after.lines().drop_front(index).take_front(2);
    if (!pair.front().owner->prefix.empty() || !pair.back().owner ||
        pair.back().owner->unit != pair.front().owner->unit)
      return false;
    auto start =
        oldStarts.find({pair.back().owner->unit, pair.back().owner->prefix});
    const Line *old = start == oldStarts.end() || start->second == 0
                          ? nullptr
                          : &before.lines()[start->second - 1];
    return old != nullptr && !isTaken(*old) && old->text == pair.front().text &&
           (index == 0 || !isTaken(after.lines()[index - 1]));
  };

  // A taken line goes above whatever follows it in `after` and stays: source,
  // or the old block of a neighbour in the same slot.
  std::map<size_t, Lines> above;
  size_t next = before.lines().size();
  for (size_t index = after.lines().size(); index-- > 0;) {
    const Line &line = after.lines()[index];
    if (auto old = standIns.find(index); old != standIns.end()) {
      llvm::append_range(above[next], llvm::reverse(old->second));
    } else if (isTaken(line)) {
      if (!isThereAlready(index))
        above[next].push_back(line);
    } else if (!line.isAdded()) {
      next = line.number - 1;
    } else if (line.has(Owner::Role::Unit)) {
      auto start = oldStarts.find({line.owner->unit, line.owner->prefix});
      next = start == oldStarts.end() ? next : std::min(next, start->second);
    }
  }

  Lines lines;
  for (size_t index = 0; index <= before.lines().size(); ++index) {
    if (auto added = above.find(index); added != above.end())
      llvm::append_range(lines, llvm::reverse(added->second));
    if (index < before.lines().size() && !isTaken(before.lines()[index]) &&
        !gone.contains(index))
      lines.push_back(before.lines()[index]);
  }
  return lines;
}

} // namespace

Lines takeUnits(const Document &before, const Document &after,
                function_ref<bool(const UnitId &)> isChosen) {
  auto isTaken = [&](const Line &line) {
    return line.has(Owner::Role::Unit) && isChosen(line.owner->unit);
  };
  Lines lines = interleave(before, after, isTaken, {});
  // A function may have been added above the first globals, or below the last.
  OuterLines moved = findOuterLines(before.lines());
  std::erase_if(moved, [&](const auto &entry) {
    return !isOvertaken(entry.first,
                        before.lines()[entry.second.front()].number, lines);
  });
  return moved.empty() ? lines : interleave(before, after, isTaken, moved);
}

llvm::StringMap<StringRef> definitionsIn(const Document &document) {
  llvm::StringMap<StringRef> definitions;
  for (const Check &check : document.checks())
    for (StringRef rest = check.literal ? "" : check.pattern; !rest.empty();)
      if (Piece piece = filecheck::consumePiece(rest);
          piece.type == Piece::Type::Definition)
        definitions.try_emplace(piece.name, piece.whole);
  return definitions;
}

void defineMissingVariables(Lines &lines, ArrayRef<std::string> prefixes,
                            const Document &whole) {
  llvm::StringMap<StringRef> missing = definitionsIn(whole);
  Document document(lines);
  for (const Check *check : document.checksOf(prefixes)) {
    const Line &line = document.lines()[check->index];
    std::string &text = lines[check->index].text;
    for (StringRef rest = check->literal ? "" : check->pattern;
         !rest.empty();) {
      Piece piece = filecheck::consumePiece(rest);
      StringRef definition = missing.lookup(piece.name);
      // What follows the piece has not been edited yet.
      size_t fromEnd = line.text.data() + line.text.size() - piece.whole.data();
      if (piece.type == Piece::Type::Use && line.isAdded() &&
          !definition.empty())
        text.replace(text.size() - fromEnd, piece.whole.size(), definition);
      if (piece.type == Piece::Type::Definition || line.isAdded())
        missing.erase(piece.name);
    }
  }
}

} // namespace recheck::testfile
