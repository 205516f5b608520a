// Writes once the lines that several blocks of one unit have in common.
#pragma once

#include "recheck/merge/CheckBlockText.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck::merge {

/// Blocks that are written with nothing between them.
using BlockGroup = std::vector<CheckBlockText>;

/// Whether blocks with so many lines in common read better as one.
bool worthSharing(size_t common, size_t longestBlock);

/// Interleaves alike blocks, where `table` has a prefix for exactly
/// their RUN lines. Each RUN line sees the same checks in the same order.
std::vector<BlockGroup> shareLines(ArrayRef<CheckBlockText> blocks,
                                   const PrefixTable &table);

} // namespace recheck::merge
