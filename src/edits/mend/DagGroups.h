// Turns the checks of lines whose order varies into a `-DAG` group.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::edits {

/// Runs the test repeatedly, and proposes `-DAG` for the checks of lines whose
/// order varies. Returns nothing if there are no such checks. `calls` belong to
/// the plan of `runner`, and have run.
Expected<std::optional<engine::Proposal>>
groupUnorderedChecks(const engine::TestVersion &test,
                     const std::shared_ptr<exec::Runner> &runner,
                     ArrayRef<const lit::CheckCall *> calls,
                     const engine::TestEnvironment &env);

} // namespace recheck::edits
