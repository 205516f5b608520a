// Reads a test and its outputs, once their formats are known.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

/// Fills in the source, the units and the document. `test` is `observed.file`,
/// with any template expanded.
Error readSource(const TestVersion &test, TestWithOutputs &observed);

/// Cuts the output of each run into units.
Error splitOutputs(TestWithOutputs &observed);

} // namespace recheck::engine
