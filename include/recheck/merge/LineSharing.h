// Writes once the lines that several blocks of one unit have in common.
#pragma once

#include "recheck/merge/CheckBlockText.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck::merge {

/// Blocks of checks that are written with no separator line between them.
using BlockGroup = std::vector<CheckBlockText>;

/// Whether blocks of checks that have `common` lines in common read better
/// interleaved into one.
bool worthSharing(size_t common, size_t longestBlock);

/// Interleaves alike blocks, where `table` has a prefix for exactly
/// their RUN lines. Each RUN line sees the same checks in the same order.
std::vector<BlockGroup> shareLines(ArrayRef<CheckBlockText> blocks,
                                   const PrefixTable &table);

} // namespace recheck::merge
