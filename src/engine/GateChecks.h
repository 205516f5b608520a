// The checks that a proposed change to a test must pass before it is written.
// Together they make up the "gate".
#pragma once

#include "recheck/engine/Contract.h"
#include "recheck/engine/Gate.h"
#include "recheck/engine/Proposal.h"

namespace recheck::engine {

// Whether each RUN line still checks each function.

/// Compares the functions that each generated RUN line checks. Gives errors for
/// those that would be lost, and warnings for gaps that were there.
Diagnostics compareCoverage(const Document &before, const Document &after,
                            const OriginOfGeneratedChecks &generation,
                            const Contract &contract);

/// Gives warnings that quote each check that the proposal removes and does not
/// replace.
Diagnostics quoteLostChecks(const Proposal &proposal);

/// Quotes what generation takes from a test besides checks. The scripts drop
/// some comments, and `--unique` and templates drop statements.
Diagnostics quoteLostSource(const Proposal &proposal);

// The new text of the test must pass when it is run.

/// Runs the proposal's text, as `test` has it. Fails if a check that the
/// proposal adds would fail. Otherwise gives an error for each other line that
/// fails, at its number in the new text.
Expected<Diagnostics> runFinalText(const TestVersion &test,
                                   const Proposal &proposal,
                                   const Contract &contract,
                                   const TestEnvironment &env);

} // namespace recheck::engine
