// What two sequences have in common, and where they differ.
#pragma once

#include "recheck/support/LLVM.h"

#include <vector>

namespace recheck::inline support {

/// The positions of one item that both sequences hold.
struct CommonItem {
  size_t oldIndex = 0;
  size_t newIndex = 0;

  bool operator==(const CommonItem &) const = default;
};

/// Replaces a stretch of the old sequence by one of the new. One of the two may
/// be empty.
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
std::vector<CommonItem> commonSubsequence(ArrayRef<StringRef> oldItems,
                                          ArrayRef<StringRef> newItems);

/// The gaps that `commonSubsequence` leaves, in order.
std::vector<DiffRange> diffSequences(ArrayRef<StringRef> oldItems,
                                     ArrayRef<StringRef> newItems);

/// Splits `edits` into hunks, which more than `2 * context` items separate.
std::vector<ArrayRef<DiffRange>> groupIntoHunks(ArrayRef<DiffRange> edits,
                                                size_t context);

} // namespace recheck::inline support
