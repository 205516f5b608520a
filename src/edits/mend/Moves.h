// Follows lines that changed their order.
#pragma once

#include "Align.h"

namespace recheck::edits::mending {

/// Like `align`, but a check whose line now stands elsewhere in the block is
/// moved there, where that is cheaper than to edit or drop it. No check moves
/// past a `-NOT`, which would then guard another part of the output.
Alignment alignWithMoves(const LabelRange &block, std::vector<Step> steps);

} // namespace recheck::edits::mending
