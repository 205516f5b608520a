// Generates the checks of some functions in a test that stays hand-written.
//
// The old checks that go are those that match the function's output, and those
// beside its source that match nothing. The new ones take their usual place, or
// the nearest from which FileCheck reaches them in order.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// Narrows `whole`, which has new checks for all functions, to the checks of
/// the functions `units` and the checks that define variables for them.
Expected<engine::Proposal> adoptFunctions(const engine::Proposal &whole,
                                          engine::UnitSet units,
                                          const UpdateOptions &options);

} // namespace recheck::edits
