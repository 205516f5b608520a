// When both sides of a merge append a function, git cuts the conflict wherever
// the two functions happen to share a line, such as their closing brace. So
// this compares the whole sides, by their top-level items. It goes by the text
// alone; the merged test is run and verified afterwards.

#include "AppendedFunctions.h"

#include "recheck/languages/Items.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/TestFile.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::edits {
namespace {

struct ConflictedSourceItem : languages::SourceItem {
  bool hasRunLine = false;

  /// The name of the function, global or other top-level item. A merge cannot
  /// keep two items with the same name.
  StringRef head() const {
    if (!function.empty())
      return function;
    return StringRef(code).take_front(code.find_first_of("=(\n"));
  }

  /// Whether the item would also affect the other side's functions, as a RUN
  /// line or a `#pragma` does.
  bool bearsOnOthers() const {
    return hasRunLine ||
           (code.starts_with("#") && !code.starts_with("#include"));
  }
};

std::vector<ConflictedSourceItem> itemsOf(StringRef text,
                                          languages::SourceSyntax syntax) {
  Lines lines = testfile::TestFile(text).lines();
  std::vector<ConflictedSourceItem> items;
  for (languages::SourceItem &item : findItems(lines, syntax)) {
    bool hasRunLine = llvm::any_of(
        ArrayRef(lines).slice(item.begin, item.end - item.begin),
        [](const Line &line) { return StringRef(line.text).contains("RUN:"); });
    items.push_back({std::move(item), hasRunLine});
  }
  return items;
}

std::vector<StringRef> codesOf(ArrayRef<ConflictedSourceItem> items) {
  auto codes = llvm::map_range(items, std::mem_fn(&ConflictedSourceItem::code));
  return {codes.begin(), codes.end()};
}

/// For each side of a merge conflict, the functions and other top-level items
/// that only that side has.
using NewItems = std::array<std::vector<const ConflictedSourceItem *>, 2>;

/// Fills `added` with the items that only one side has. Returns false unless
/// they come after the last function that the sides share; only declarations
/// may stand anywhere.
bool findNewItems(const std::array<std::vector<ConflictedSourceItem>, 2> &items,
                  ArrayRef<DiffRange> edits, NewItems &added) {
  bool isAtEnd = true;
  size_t next = items[0].size();
  for (const DiffRange &edit : llvm::reverse(edits)) {
    for (; next > edit.oldEnd(); --next)
      isAtEnd &= items[0][next - 1].function.empty();
    next = edit.oldStart;
    std::array ranges{ArrayRef(items[0]).slice(edit.oldStart, edit.oldSize),
                      ArrayRef(items[1]).slice(edit.newStart, edit.newSize)};
    for (auto [range, list] : llvm::zip(ranges, added))
      for (const ConflictedSourceItem &item : llvm::reverse(range)) {
        if (item.bearsOnOthers() ||
            (!isAtEnd && !item.code.starts_with("declare ")))
          return false;
        list.insert(list.begin(), &item);
      }
  }
  return true;
}

bool clash(const ConflictedSourceItem &ours, const ConflictedSourceItem &theirs,
           bool knowsAncestor) {
  if (ours.head() == theirs.head())
    return !ours.function.empty() || ours.code != theirs.code;
  // Without the common ancestor, two functions with the same body also clash:
  // they may be one function that each side has renamed.
  return !knowsAncestor && !ours.function.empty() && !theirs.function.empty() &&
         replaceAll(ours.code, ours.function, "") ==
             replaceAll(theirs.code, theirs.function, "");
}

bool onlyAdd(const NewItems &added,
             const std::array<std::vector<ConflictedSourceItem>, 2> &items,
             ArrayRef<ConflictedSourceItem> ancestor) {
  for (const ConflictedSourceItem *ours : added[0])
    for (const ConflictedSourceItem *theirs : added[1])
      if (clash(*ours, *theirs, !ancestor.empty()))
        return false;
  // If an item of the common ancestor is missing on one side, that side has
  // removed or renamed it, and so has done more than add functions.
  std::array<llvm::StringSet<>, 2> heads;
  for (auto [side, known] : llvm::zip(items, heads))
    for (const ConflictedSourceItem &item : side)
      known.insert(item.head());
  return llvm::all_of(ancestor, [&](const ConflictedSourceItem &item) {
    return heads[0].contains(item.head()) == heads[1].contains(item.head()) &&
           (item.function.empty() || heads[0].contains(item.head()));
  });
}

/// Copies lines from either side of a conflict, keeping their line numbers in
/// the conflicted file.
class ConflictLineCopier {
public:
  explicit ConflictLineCopier(const std::array<MergeConflictSide, 2> &sides)
      : sides(sides),
        lines{splitLines(sides[0].text), splitLines(sides[1].text)} {}

  void copy(size_t side, size_t begin, size_t end,
            MergeConflictSide &into) const {
    for (size_t index = begin; index < std::min(end, lines[side].size());
         ++index) {
      into.text.append(lines[side][index]).push_back('\n');
      into.origins.push_back(sides[side].origins[index]);
    }
  }

private:
  const std::array<MergeConflictSide, 2> &sides;
  std::array<std::vector<StringRef>, 2> lines;
};

std::array<MergeConflictSide, 2>
weave(const std::array<MergeConflictSide, 2> &sides,
      const std::array<std::vector<ConflictedSourceItem>, 2> &items,
      ArrayRef<DiffRange> edits, const NewItems &added) {
  ConflictLineCopier weaver(sides);
  llvm::StringSet<> ours;
  for (const ConflictedSourceItem *item : added[0])
    ours.insert(item->code);
  // Count all of our side's declarations, so that none is added twice. Git may
  // have merged a new one further up, outside the conflict.
  for (const ConflictedSourceItem &item : items[0])
    if (item.code.starts_with("declare "))
      ours.insert(item.code);
  std::array<MergeConflictSide, 2> woven;
  for (size_t side : {0, 1}) {
    auto endOf = [&](size_t count) {
      return count == 0 ? 0 : items[side][count - 1].end;
    };
    size_t copied = 0;
    for (const DiffRange &edit : edits) {
      weaver.copy(side, copied,
                  endOf(side == 0 ? edit.oldStart : edit.newStart),
                  woven[side]);
      copied = endOf(side == 0 ? edit.oldEnd() : edit.newEnd());
      for (const ConflictedSourceItem &item :
           ArrayRef(items[0]).slice(edit.oldStart, edit.oldSize))
        weaver.copy(0, item.begin, item.end, woven[side]);
      for (const ConflictedSourceItem &item :
           ArrayRef(items[1]).slice(edit.newStart, edit.newSize))
        // If both sides have added a declaration, it is kept once, with the
        // comments of both.
        weaver.copy(1, item.begin,
                    ours.contains(item.code) ? item.firstCode : item.end,
                    woven[side]);
    }
    weaver.copy(side, copied, SIZE_MAX, woven[side]);
  }
  return woven;
}

} // namespace

std::optional<FunctionsAddedByEachSide>
keepBothAdditions(const std::array<MergeConflictSide, 2> &sides,
                  StringRef ancestor) {
  auto syntax =
      languages::findSyntax(testfile::TestFile(sides[0].text).lines());
  std::array items{itemsOf(sides[0].text, syntax),
                   itemsOf(sides[1].text, syntax)};
  std::vector<DiffRange> edits =
      diffSequences(codesOf(items[0]), codesOf(items[1]));
  NewItems added;
  if (!findNewItems(items, edits, added) ||
      !onlyAdd(added, items, itemsOf(ancestor, syntax)))
    return std::nullopt;
  FunctionsAddedByEachSide result{weave(sides, items, edits, added)};
  for (auto [list, names] : llvm::zip(added, result.names)) {
    for (const ConflictedSourceItem *item : list)
      if (!item->function.empty())
        names.push_back(item->function);
    if (names.empty())
      return std::nullopt;
  }
  return result;
}

} // namespace recheck::edits
