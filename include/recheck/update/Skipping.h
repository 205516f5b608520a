// A test that this compiler was not built for is skipped, not failed. Asking
// the compiler costs a process, so that waits until a command has failed.
#pragma once

#include "recheck/kinds/Kind.h"
#include "recheck/update/Settings.h"

namespace recheck {

/// Empty if the failure is the test's own.
std::string reasonToSkipFailure(const Diagnostic &failure, StringRef test,
                                ArrayRef<lit::Directive> directives,
                                const lit::Plan &plan,
                                const Settings &settings);

/// Under `not`, a missing target passes for the expected failure.
Error findHiddenLackOfTarget(ArrayRef<Run> runs);

} // namespace recheck
