// Which tests may be run in a quicker way than by lit.
#pragma once

#include "recheck/exec/Runner.h"

namespace recheck::exec {

/// What keeps recheck's built-in shell from running the test, so that lit must
/// run it; nothing if there is no such obstacle.
std::optional<Diagnostic> findObstacle(const lit::RunPlan &plan,
                                       const RunnerOptions &options,
                                       Toolchain &toolchain);

/// A reason to have lit run a test although recheck's built-in shell could:
/// something that only lit would see, such as a call of FileCheck by a script
/// that is given `%s`.
std::optional<Diagnostic> findReasonToPreferLit(const lit::RunPlan &plan,
                                                Toolchain &toolchain);

/// Whether each RUN line only reads the test and prints, so that any of them
/// can run without the others.
bool hasOnlyIndependentLines(const lit::RunPlan &plan, Toolchain &toolchain);

} // namespace recheck::exec
