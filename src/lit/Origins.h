#pragma once

#include "recheck/lit/Plan.h"

namespace recheck::lit {

/// Fills in the `producers`, `earlierSteps` and `part` of each call.
void traceInputs(Plan &plan);

} // namespace recheck::lit
