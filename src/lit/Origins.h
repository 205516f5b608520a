#pragma once

#include "recheck/lit/RunPlan.h"

namespace recheck::lit {

/// Works out, for each FileCheck call, which commands made its input and which
/// `split-file` part they read. Fills in `producers`, `earlierSteps` and
/// `part`.
void traceInputs(RunPlan &plan);

} // namespace recheck::lit
