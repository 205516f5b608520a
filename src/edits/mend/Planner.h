// Mends the checks of one FileCheck call, with no thought for the others.
#pragma once

#include "Plan.h"
#include "read/CaptureStyle.h"
#include "write/Namer.h"

namespace recheck::edits::mending {

/// `baseline` is what the call read before the user's change, and must pass its
/// checks. It may be null.
Expected<PlannedChecks> planCall(const CheckList &checkList,
                                 const IndexedOutput &output,
                                 const IndexedOutput *baseline,
                                 CaptureNamer &namer, Diagnostics &warnings);

} // namespace recheck::edits::mending
