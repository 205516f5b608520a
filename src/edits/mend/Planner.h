// Mends the checks of one FileCheck call, with no thought for the others.
#pragma once

#include "Plan.h"
#include "read/CaptureStyle.h"
#include "write/Namer.h"

namespace recheck::edits::mending {

Expected<PlannedChecks> planCall(const CheckList &checkList,
                                 const IndexedOutput &output,
                                 CaptureNamer &namer);

} // namespace recheck::edits::mending
