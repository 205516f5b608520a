// Reads a test and its outputs, once their formats are known.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

/// Reads the test's source and old checks into `observed`, and splits the
/// outputs into functions. `test` is `observed.file`, with any `TEMPLATE:`
/// block expanded.
Error readSource(const TestVersion &test, TestWithOutputs &observed);

/// Splits each RUN line's output into the sections that are checked separately,
/// which as a rule are functions.
Error splitOutputs(TestWithOutputs &observed);

} // namespace recheck::engine
