// A `-NOT` passes for ever once the tool words its text in another way.
#pragma once

#include "../write/Combine.h"

namespace recheck::edits::mending {

/// A warning for each `-NOT` that holds text which `changes` replace in another
/// check.
Diagnostics findDeadNots(ArrayRef<CallPlan> calls, const LineChanges &changes);

} // namespace recheck::edits::mending
