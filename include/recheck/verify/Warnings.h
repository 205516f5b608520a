// Changes that pass FileCheck and yet deserve a look.
#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// An ignored CPU or feature, and calls of intrinsics that no longer exist.
void warnAboutOutput(ArrayRef<Run> runs, const ExistingChecks &before,
                     Diagnostics &diagnostics);

/// Names the `-NOT`, `-DAG` and `-COUNT` lines that are not in `after`.
void warnAboutRemovedChecks(const Context &before, ArrayRef<Line> after,
                            Diagnostics &diagnostics);

} // namespace recheck
