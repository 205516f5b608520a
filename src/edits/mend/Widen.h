// The fewest changed tokens do not always make the edit that a person would.
#pragma once

#include "Align.h"

namespace recheck::edits::mending {

/// Takes more atoms of `step` out of `spans`, so that their text is worded
/// anew.
void widenEdits(const IndexedOutput &output, const Step &step,
                std::vector<std::optional<Span>> &spans);

} // namespace recheck::edits::mending
