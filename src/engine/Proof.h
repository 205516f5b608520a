// Rule 2: the RUN lines that a change can affect pass.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// `test` has the proposal's text. Fails if a check that the proposal adds
/// would fail. Otherwise gives errors for old checks that fail, and warnings
/// for what could not be run.
Expected<Diagnostics> proveRunLines(const Test &test, const Proposal &proposal,
                                    const Workbench &bench);

} // namespace recheck::engine
