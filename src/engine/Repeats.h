// The one rule for output that varies: run the test again, and see whether the
// new checks still pass. Each run is a fresh process in a folder of its own.
#pragma once

#include "recheck/engine/Gate.h"

namespace recheck::engine {

/// Whether a RUN line that had no checks gets some.
bool writesFirstChecks(const Proposal &proposal);

/// Runs the final text as often as the risk calls for. Fails if a check that
/// `proposal` writes fails in one of those runs.
Error confirm(const Proposal &proposal, const TestVersion &test,
              const Contract &contract, const TestEnvironment &env);

/// Repeats the run of new checks that have failed in a mirror of the test's
/// folder. Fails if they pass there at times, since the output is then random
/// and no further round could settle them.
Error requireSteadyFailure(const Proposal &proposal, const TestVersion &test,
                           const TestEnvironment &env);

/// Fails if checks that were generated in a mirror describe that mirror rather
/// than the test's own folder, in which `home` has run the old text.
Error requireHoldsAtHome(const Proposal &proposal, const TestVersion &test,
                         exec::Runner &home, const TestEnvironment &env);

} // namespace recheck::engine
