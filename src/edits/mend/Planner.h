// Mends the checks of one FileCheck call, with no thought for the others.
#pragma once

#include "Plan.h"
#include "read/CaptureStyle.h"
#include "write/Namer.h"

namespace recheck::edits::mending {

/// Plans the edits that make `checkList` pass on `output`. `baseline` is what
/// the call read before the user's change, and must pass the checks. It may be
/// null.
Expected<PlannedChecks> planCall(const TokenizedCheckList &checkList,
                                 const IndexedOutput &output,
                                 const IndexedOutput *baseline,
                                 CaptureNamer &namer, Diagnostics &warnings);

} // namespace recheck::edits::mending
