// A test is often written by hand because its output varies: a pass walks a set
// of pointers, say. The old checks allow for that, and generated ones do not.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::edits {

/// Runs the RUN lines of `adoption` several more times, and fails if one of its
/// new checks does.
Error confirmSteadiness(const engine::Proposal &adoption,
                        const engine::Test &test,
                        const engine::Workbench &bench);

} // namespace recheck::edits
