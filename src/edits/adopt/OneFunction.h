// Generates the checks of one function in a test that stays hand-written.
//
// The old checks that go are those that match the function's output, and those
// beside its source that match nothing. The new ones take their usual place, or
// the nearest from which FileCheck reaches them in order.
#pragma once

#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// `whole` has new checks for all functions. Of these, the result has only
/// those of `name`, and the lines of other chosen units that they need.
Expected<engine::Proposal> adoptFunction(const engine::Proposal &whole,
                                         StringRef name,
                                         engine::UnitChooser isChosen,
                                         bool force);

} // namespace recheck::edits
