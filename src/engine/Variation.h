// Output that depends on where a test lies. formats/Markers.h explains how it
// becomes a pattern.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// Runs a second copy of the test. Gives the runs outputs with markers where
/// the two differ, and the units that those split into.
Error hideVariation(const TestVersion &test, TestWithOutputs &observed);

/// Whether the checks that `after` adds to `observed.document` may depend on
/// the path of the test.
bool mayDependOnPath(const Document &after, const TestWithOutputs &observed);

} // namespace recheck::engine
