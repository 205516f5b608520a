#pragma once

#include "recheck/engine/TestEnvironment.h"

namespace recheck::engine {

/// Reorders the places in `outline` where each function's checks go, to follow
/// the order in which the RUN lines print the functions, as FileCheck needs.
/// Moves as few of them as it can.
languages::SourceWithCheckSlots
inOutputOrder(const languages::SourceWithCheckSlots &outline,
              ArrayRef<GeneratedRunLine> runs);

} // namespace recheck::engine
