// The checks that a proposed change to a test must pass before it is written.
// Together they make up the "gate".
#pragma once

#include "recheck/engine/Contract.h"
#include "recheck/engine/Gate.h"
#include "recheck/engine/Proposal.h"

namespace recheck::engine {

// Whether each RUN line still checks each function.

/// Compares which functions each RUN line checks before and after the change.
/// Gives errors for functions that would lose their generated checks, and
/// warnings for those that had none before either.
Diagnostics compareCoverage(const Document &before, const Document &after,
                            const OriginOfGeneratedChecks &generation,
                            const CheckGenerationSetup &setup,
                            const Contract &contract);

/// Gives warnings that quote each check that the proposal removes and does not
/// replace.
Diagnostics quoteLostChecks(const Proposal &proposal);

/// Gives warnings that quote the lines other than checks that regenerating
/// removes from a test. LLVM's update scripts drop some comments, and
/// `--unique` and `TEMPLATE:` blocks drop statements.
Diagnostics quoteLostSource(const Proposal &proposal);

// The new text of the test must pass when it is run.

/// Runs the RUN lines of `test`, which holds the proposed new text. Fails if a
/// check that the proposal adds would fail. Otherwise gives an error for each
/// other line that fails, at its number in the new text.
Expected<Diagnostics> runFinalText(const TestVersion &test,
                                   const Proposal &proposal,
                                   const Contract &contract,
                                   const TestEnvironment &env);

} // namespace recheck::engine
