#pragma once

#include "Align.h"
#include "Plan.h"

namespace recheck::edits::mending {

/// Fails for the risks that only show once all checks of a call are worded.
Error refuseUnsafePlan(const LabelRange &whole, const Plan &plan);

} // namespace recheck::edits::mending
