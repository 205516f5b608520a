#pragma once

#include "recheck/engine/TestEnvironment.h"

namespace recheck::engine {

/// Moves as few of the outline's slots for checks as it can, to put them in the
/// order in which the RUN lines print the functions, which is the order that
/// FileCheck needs.
languages::SourceWithCheckSlots
inOutputOrder(const languages::SourceWithCheckSlots &outline,
              ArrayRef<GeneratedRunLine> runs);

} // namespace recheck::engine
