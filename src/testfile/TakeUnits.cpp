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

/// Puts the taken lines of `after` among those that stay of `before`.
class Interleaver {
public:
  Interleaver(const Document &before, const Document &after, IsTaken isTaken)
      : olds(before.lines()), news(after.lines()), isTaken(isTaken) {
    for (const Block &block : before.blocks())
      oldStarts.try_emplace({block.owner().unit, block.owner().prefix},
                            block.checks.front().index);
  }

  /// Puts these old lines where `after` has the checks of the same unit.
  void move(const OuterLines &moved) {
    for (const auto &[outer, indices] : findOuterLines(news)) {
      auto old = moved.find(outer);
      if (old == moved.end())
        continue;
      for (size_t index : indices)
        standIns.try_emplace(index);
      for (size_t index : old->second) {
        standIns[indices.front()].emplace_back(olds[index]).number = 0;
        gone.insert(index);
      }
    }
  }

  Lines run() const {
    std::map<size_t, Lines> above = placeNewLines();
    Lines lines;
    for (size_t index = 0; index <= olds.size(); ++index) {
      if (auto added = above.find(index); added != above.end())
        llvm::append_range(lines, llvm::reverse(added->second));
      if (index < olds.size() && !isTaken(olds[index]) && !gone.contains(index))
        lines.push_back(olds[index]);
    }
    return lines;
  }

private:
  /// A taken line goes above whatever follows it in `after` and stays: source,
  /// or the old block of a neighbour in the same slot. Each list is reversed.
  std::map<size_t, Lines> placeNewLines() const {
    std::map<size_t, Lines> above;
    size_t next = olds.size();
    for (size_t index = news.size(); index-- > 0;) {
      const Line &line = news[index];
      if (auto old = standIns.find(index); old != standIns.end()) {
        llvm::append_range(above[next], llvm::reverse(old->second));
      } else if (isTaken(line)) {
        if (!isSeparatorThatStays(index))
          above[next].push_back(line);
      } else if (!line.isAdded()) {
        next = line.number - 1;
      } else {
        next = std::min(next, oldStartOf(line).value_or(next));
      }
    }
    return above;
  }

  std::optional<size_t> oldStartOf(const Line &line) const {
    if (!line.has(Owner::Role::Unit))
      return std::nullopt;
    auto start = oldStarts.find({line.owner->unit, line.owner->prefix});
    return start == oldStarts.end() ? std::nullopt
                                    : std::optional(start->second);
  }

  /// A bare comment above a label is written as that unit's, but is not read as
  /// such. So the old one is not removed, and needs no successor.
  bool isSeparatorThatStays(size_t index) const {
    const Line &line = news[index];
    if (!line.owner->prefix.empty() || index + 1 == news.size() ||
        !isTaken(news[index + 1]) || (index > 0 && isTaken(news[index - 1])))
      return false;
    size_t start = oldStartOf(news[index + 1]).value_or(0);
    return start > 0 && !isTaken(olds[start - 1]) &&
           olds[start - 1].text == line.text;
  }

  ArrayRef<Line> olds;
  ArrayRef<Line> news;
  IsTaken isTaken;
  std::map<std::pair<UnitId, StringRef>, size_t> oldStarts;
  /// By the index of the new line that they replace.
  std::map<size_t, Lines> standIns;
  std::set<size_t> gone;
};

} // namespace

Lines takeUnits(const Document &before, const Document &after,
                function_ref<bool(const UnitId &)> isChosen) {
  auto isTaken = [&](const Line &line) {
    return line.has(Owner::Role::Unit) && isChosen(line.owner->unit);
  };
  Interleaver interleaver(before, after, isTaken);
  Lines lines = interleaver.run();
  // A function may have been added above the first globals, or below the last.
  OuterLines moved = findOuterLines(before.lines());
  std::erase_if(moved, [&](const auto &entry) {
    return !isOvertaken(entry.first,
                        before.lines()[entry.second.front()].number, lines);
  });
  if (moved.empty())
    return lines;
  interleaver.move(moved);
  return interleaver.run();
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
