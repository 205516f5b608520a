#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// Moves as few slots as it can so that they stand in the order in which the
/// RUN lines print the functions, which is the order that FileCheck needs.
Outline inOutputOrder(const Outline &outline, ArrayRef<Run> runs);

} // namespace recheck
