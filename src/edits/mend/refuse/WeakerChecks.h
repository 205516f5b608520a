// Checks that pass after mending, but may test less than they did.
#pragma once

#include "../write/Combine.h"

namespace recheck::edits::mending {

/// Warns of each `-NOT` that holds text which `changes` replace in another
/// check, since that `-NOT` would pass for ever. Also warns if `changes` cut
/// from two checks what told them apart.
Diagnostics findWeakerChecks(ArrayRef<PlannedChecksOfFileCheckCall> calls,
                             const LineChanges &changes);

} // namespace recheck::edits::mending
