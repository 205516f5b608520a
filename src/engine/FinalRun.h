// Rule 2: the final text of a test passes.
#pragma once

#include "recheck/engine/Gate.h"

namespace recheck::engine {

/// Runs the proposal's text, as `test` has it. Fails if a check that the
/// proposal adds would fail. Otherwise gives an error for each other line that
/// fails, at its number in the new text.
Expected<Diagnostics> runFinalText(const Test &test, const Proposal &proposal,
                                   const Contract &contract,
                                   const Workbench &bench);

} // namespace recheck::engine
