// Writes once the lines that several blocks of one unit have in common.
#pragma once

#include "recheck/merge/Block.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck {

/// Blocks that are written with nothing between them.
using Passage = std::vector<Block>;

/// Whether blocks with so many lines in common read better as one.
bool worthSharing(size_t common, size_t longestBlock);

/// Weaves alike blocks into one passage, where `table` has a prefix for exactly
/// their RUN lines. Each RUN line sees the same checks in the same order.
std::vector<Passage> shareLines(ArrayRef<Block> blocks,
                                const PrefixTable &table);

} // namespace recheck
