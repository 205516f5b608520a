#pragma once

#include "recheck/lit/RunPlan.h"

namespace recheck::lit {

/// Fills in the `producers`, `earlierSteps` and `part` of each call.
void traceInputs(RunPlan &plan);

} // namespace recheck::lit
