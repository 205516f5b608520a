// Handles output that depends on the path of the test. formats/Markers.h
// explains how such output becomes a pattern.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// Runs a second copy of the test in another folder. Where the two runs differ,
/// puts a placeholder for a regex into the outputs in `observed`, and splits
/// those outputs into functions again.
Error hideVariation(const TestVersion &test, TestWithOutputs &observed);

/// Whether the checks that `after` adds to `observed.document` may depend on
/// the path of the test.
bool mayDependOnPath(const Document &after, const TestWithOutputs &observed);

} // namespace recheck::engine
