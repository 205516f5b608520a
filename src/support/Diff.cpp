// Myers' greedy search finds a shortest edit script, in time quadratic in its
// length. A regenerated test may differ in nearly every line, so the search has
// a budget. When that runs out, the items that occur once on each side cut the
// problem into pieces, and in a piece that is still too hard the search keeps
// its furthest path and starts afresh from the end of that.
#include "recheck/support/Diff.h"

#include "recheck/support/Sequence.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>

namespace recheck::inline support {
namespace {

constexpr int searchBudget = 512;

struct InternedDiffItem {
  /// Items with equal text have the same id.
  unsigned id;
  size_t index;
};

using Items = ArrayRef<InternedDiffItem>;
using Common = std::vector<MatchedIndices>;

/// Myers' search for a shortest edit script, limited to `searchBudget` steps. A
/// step passes over one item of one side, then over all that match. A path that
/// has taken `x` old and `y` new items is on diagonal `x - y`.
class MyersSearch {
public:
  MyersSearch(Items olds, Items news)
      : olds(olds), news(news), oldSize(olds.size()), newSize(news.size()) {
    for (int steps = 0; steps <= searchBudget && !isComplete(); ++steps)
      for (int diagonal = -steps; diagonal <= steps; diagonal += 2)
        extend(steps, diagonal);
  }

  bool isComplete() const { return best.progress == oldSize + newSize; }

  /// Adds the matches of the furthest path, and returns how many items of each
  /// side it covers.
  std::pair<size_t, size_t> addMatches(Common &common) const {
    size_t first = common.size();
    for (int steps = best.steps, diagonal = best.diagonal; steps >= 0;
         --steps) {
      Origin origin = originOf(steps, diagonal);
      for (int x = reach(steps, diagonal) - 1; x >= origin.x; --x)
        common.push_back({olds[x].index, news[x - diagonal].index});
      diagonal = origin.diagonal;
    }
    std::reverse(common.begin() + first, common.end());
    int x = reach(best.steps, best.diagonal);
    return {x, x - best.diagonal};
  }

private:
  static constexpr int nowhere = -1;

  struct Origin {
    /// The position in the old sequence at which this step's run of matching
    /// items starts.
    int x;
    /// The diagonal of the previous step.
    int diagonal;
  };

  int reach(int steps, int diagonal) const {
    if (std::abs(diagonal) > steps)
      return nowhere;
    return reaches[(steps * (steps + 1) + diagonal + steps) / 2];
  }

  Origin originOf(int steps, int diagonal) const {
    if (steps == 0)
      return {0, 0};
    int inserting = reach(steps - 1, diagonal + 1);
    if (inserting - diagonal > newSize)
      inserting = nowhere;
    int deleting = reach(steps - 1, diagonal - 1);
    if (deleting != nowhere && deleting < oldSize && deleting >= inserting)
      return {deleting + 1, diagonal - 1};
    return {inserting, diagonal + 1};
  }

  void extend(int steps, int diagonal) {
    int x = originOf(steps, diagonal).x;
    if (x != nowhere) {
      while (x < oldSize && x - diagonal < newSize &&
             olds[x].id == news[x - diagonal].id)
        ++x;
      if (int progress = 2 * x - diagonal; progress > best.progress)
        best = {progress, steps, diagonal};
    }
    reaches.push_back(x);
  }

  Items olds;
  Items news;
  int oldSize;
  int newSize;
  /// The greatest `x` for each number of steps and each diagonal.
  std::vector<int> reaches;
  struct {
    int progress = -1;
    int steps = 0;
    int diagonal = 0;
  } best;
};

void matchPiece(Items olds, Items news, Common &common) {
  while (!olds.empty() && !news.empty()) {
    auto [oldCount, newCount] = MyersSearch(olds, news).addMatches(common);
    olds = olds.drop_front(oldCount);
    news = news.drop_front(newCount);
  }
}

struct OldAndNewOccurrenceCounts {
  unsigned inOld = 0;
  unsigned inNew = 0;
};

void matchAroundUniqueItems(Items olds, Items news,
                            ArrayRef<OldAndNewOccurrenceCounts> occurrences,
                            Common &common) {
  std::vector<size_t> newPlace(occurrences.size());
  for (size_t at = 0; at < news.size(); ++at)
    newPlace[news[at].id] = at;
  std::vector<size_t> oldPlaces;
  std::vector<size_t> newPlaces;
  for (size_t at = 0; at < olds.size(); ++at)
    if (OldAndNewOccurrenceCounts counts = occurrences[olds[at].id];
        counts.inOld == 1 && counts.inNew == 1) {
      oldPlaces.push_back(at);
      newPlaces.push_back(newPlace[olds[at].id]);
    }

  size_t x = 0;
  size_t y = 0;
  for (size_t anchor : longestIncreasing(newPlaces)) {
    matchPiece(olds.slice(x, oldPlaces[anchor] - x),
               news.slice(y, newPlaces[anchor] - y), common);
    x = oldPlaces[anchor];
    y = newPlaces[anchor];
    common.push_back({olds[x++].index, news[y++].index});
  }
  matchPiece(olds.drop_front(x), news.drop_front(y), common);
}

} // namespace

std::vector<MatchedIndices> commonSubsequence(ArrayRef<StringRef> oldItems,
                                              ArrayRef<StringRef> newItems) {
  llvm::DenseMap<StringRef, unsigned> ids;
  std::vector<OldAndNewOccurrenceCounts> occurrences;
  auto number = [&](ArrayRef<StringRef> texts,
                    unsigned OldAndNewOccurrenceCounts::*count) {
    std::vector<InternedDiffItem> items;
    items.reserve(texts.size());
    for (StringRef text : texts) {
      auto [entry, isNew] = ids.try_emplace(text, occurrences.size());
      if (isNew)
        occurrences.emplace_back();
      ++(occurrences[entry->second].*count);
      items.push_back({entry->second, items.size()});
    }
    return items;
  };
  std::vector<InternedDiffItem> olds =
      number(oldItems, &OldAndNewOccurrenceCounts::inOld);
  std::vector<InternedDiffItem> news =
      number(newItems, &OldAndNewOccurrenceCounts::inNew);
  // Remove the items that only one side has. They can never match, and would
  // use up the search's budget of steps.
  std::erase_if(olds, [&](InternedDiffItem item) {
    return occurrences[item.id].inNew == 0;
  });
  std::erase_if(news, [&](InternedDiffItem item) {
    return occurrences[item.id].inOld == 0;
  });

  Common common;
  if (MyersSearch search(olds, news); search.isComplete())
    search.addMatches(common);
  else
    matchAroundUniqueItems(olds, news, occurrences, common);
  return common;
}

std::vector<MatchedIndices> MultiPassItemPairer::findInOrder(
    function_ref<std::string(size_t)> oldKey,
    function_ref<std::string(size_t)> newKey) const {
  // Give the two items of each existing pair a key that no other item has, so
  // that the diff matches them and aligns the other items between them.
  auto keysOf = [](ArrayRef<size_t> partners, auto keyOf, bool areOld) {
    std::vector<std::string> keys;
    for (auto [index, partner] : llvm::enumerate(partners))
      if (partner != unpaired)
        keys.push_back("pair " + std::to_string(areOld ? index : partner));
      else if (std::string key = keyOf(index); !key.empty())
        keys.push_back("key " + key);
      else
        keys.emplace_back(areOld ? "old" : "new");
    return keys;
  };
  std::vector<std::string> olds = keysOf(oldPartners, oldKey, true);
  std::vector<std::string> news = keysOf(newPartners, newKey, false);
  std::vector<MatchedIndices> common =
      commonSubsequence(std::vector<StringRef>(olds.begin(), olds.end()),
                        std::vector<StringRef>(news.begin(), news.end()));
  std::erase_if(common, [&](MatchedIndices item) {
    return oldPartners[item.oldIndex] != unpaired;
  });
  return common;
}

std::vector<DiffRange> diffSequences(ArrayRef<StringRef> oldItems,
                                     ArrayRef<StringRef> newItems) {
  Common common = commonSubsequence(oldItems, newItems);
  common.push_back({oldItems.size(), newItems.size()});
  std::vector<DiffRange> edits;
  MatchedIndices next;
  for (MatchedIndices item : common) {
    if (item != next)
      edits.push_back({next.oldIndex, item.oldIndex - next.oldIndex,
                       next.newIndex, item.newIndex - next.newIndex});
    next = {item.oldIndex + 1, item.newIndex + 1};
  }
  return edits;
}

std::vector<ArrayRef<DiffRange>> groupIntoHunks(ArrayRef<DiffRange> edits,
                                                size_t context) {
  std::vector<ArrayRef<DiffRange>> hunks;
  while (!edits.empty()) {
    size_t size = 1;
    while (size < edits.size() &&
           edits[size].oldStart - edits[size - 1].oldEnd() <= 2 * context)
      ++size;
    hunks.push_back(edits.take_front(size));
    edits = edits.drop_front(size);
  }
  return hunks;
}

} // namespace recheck::inline support
