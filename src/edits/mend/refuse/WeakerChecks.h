// Checks that pass after mending, but may test less than they did.
#pragma once

#include "../write/Combine.h"

namespace recheck::edits::mending {

/// A warning for each `-NOT` that holds text which `changes` replace in another
/// check, since it would pass for ever. And one if `changes` only cut from two
/// checks what told them apart.
Diagnostics findWeakerChecks(ArrayRef<PlannedChecksOfCall> calls,
                             const LineChanges &changes);

} // namespace recheck::edits::mending
