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

/// For new checks that have failed in a temporary copy of the test's folder:
/// runs the test there several more times. Fails if the checks pass in some
/// runs, since the output is then random and regenerating again would not help.
Error requireSteadyFailure(const Proposal &proposal, const TestVersion &test,
                           const TestEnvironment &env);

/// Fails if checks that were generated in a temporary copy of the test's folder
/// fit only such a copy, and not the real folder. `home` has run the old text
/// in the real folder.
Error requireHoldsAtHome(const Proposal &proposal, const TestVersion &test,
                         exec::Runner &home, const TestEnvironment &env);

} // namespace recheck::engine
