// What two sequences have in common, and where they differ.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::inline support {

/// The positions of one item that both sequences hold.
struct MatchedIndices {
  size_t oldIndex = 0;
  size_t newIndex = 0;

  bool operator==(const MatchedIndices &) const = default;
};

/// One edit of a diff: a range of the old sequence, and the range of the new
/// sequence that replaces it. One of the two ranges may be empty.
struct DiffRange {
  size_t oldStart = 0;
  size_t oldSize = 0;
  size_t newStart = 0;
  size_t newSize = 0;

  size_t oldEnd() const { return oldStart + oldSize; }
  size_t newEnd() const { return newStart + newSize; }
  bool operator==(const DiffRange &) const = default;
};

/// A common subsequence, in order. It is a longest one unless the sequences are
/// more than some hundred steps apart; the time stays near-linear regardless.
std::vector<MatchedIndices> commonSubsequence(ArrayRef<StringRef> oldItems,
                                              ArrayRef<StringRef> newItems);

/// The gaps that `commonSubsequence` leaves, in order.
std::vector<DiffRange> diffSequences(ArrayRef<StringRef> oldItems,
                                     ArrayRef<StringRef> newItems);

/// Pairs the items of two sequences in several passes, from the surest key to
/// the least sure.
class MultiPassItemPairer {
public:
  static constexpr size_t unpaired = SIZE_MAX;

  MultiPassItemPairer(size_t oldCount, size_t newCount)
      : oldPartners(oldCount, unpaired), newPartners(newCount, unpaired) {}

  size_t partnerOfOld(size_t index) const { return oldPartners[index]; }
  size_t partnerOfNew(size_t index) const { return newPartners[index]; }

  void pair(size_t oldIndex, size_t newIndex) {
    oldPartners[oldIndex] = newIndex;
    newPartners[newIndex] = oldIndex;
  }

  /// Finds further pairs: old and new items that are still unpaired, have equal
  /// keys, and keep their order, also relative to the existing pairs. An item
  /// with an empty key is never paired.
  std::vector<MatchedIndices>
  findInOrder(function_ref<std::string(size_t)> oldKey,
              function_ref<std::string(size_t)> newKey) const;

private:
  std::vector<size_t> oldPartners;
  std::vector<size_t> newPartners;
};

/// Splits `edits` into hunks, which more than `2 * context` items separate.
std::vector<ArrayRef<DiffRange>> groupIntoHunks(ArrayRef<DiffRange> edits,
                                                size_t context);

} // namespace recheck::inline support
