// Mends the checks of one FileCheck call, with no thought for the others.
#pragma once

#include "Habits.h"
#include "Namer.h"
#include "Plan.h"

namespace recheck::edits::mending {

Expected<Plan> planCall(const CheckList &checkList, const IndexedOutput &output,
                        Namer &namer);

} // namespace recheck::edits::mending
