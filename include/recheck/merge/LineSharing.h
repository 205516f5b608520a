// `--merge-lines`: when a function has similar checks under several prefixes,
// writes the common lines only once, under a shared prefix.
#pragma once

#include "recheck/merge/CheckBlockText.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck::merge {

/// Blocks of checks that are written with no separator line between them.
using BlockGroup = std::vector<CheckBlockText>;

/// Whether blocks of checks that have `common` lines in common read better
/// interleaved into one.
bool worthSharing(size_t common, size_t longestBlock);

/// Interleaves similar blocks of checks, if `table` has a prefix that exactly
/// their RUN lines share. Each RUN line still sees the same checks in the same
/// order.
std::vector<BlockGroup> shareLines(ArrayRef<CheckBlockText> blocks,
                                   const PrefixTable &table);

} // namespace recheck::merge
