// Turns a hand-written test into one that can be generated.
#pragma once

#include "recheck/update/Section.h"

namespace recheck {

/// The test's lines with each old check either removed, because generated ones
/// replace it, or fenced off by `UTC_ARGS: --disable`. Reports those that go
/// without being plainly covered.
Lines adoptChecks(const TestSetup &setup, const Sections &sections,
                  Diagnostics &diagnostics);

} // namespace recheck
