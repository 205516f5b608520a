// Which tests may be run in a quicker way than by lit.
#pragma once

#include "recheck/exec/Runner.h"

namespace recheck::exec {

/// What keeps our own shell from running the test; nothing if it is plain.
std::optional<Diagnostic> findObstacle(const lit::RunPlan &plan,
                                       const RunnerOptions &options,
                                       Toolchain &toolchain);

/// Something of a plain test that only lit would see, such as a call of
/// FileCheck by a script that is given `%s`.
std::optional<Diagnostic> findReasonToPreferLit(const lit::RunPlan &plan,
                                                Toolchain &toolchain);

/// Whether each RUN line only reads the test and prints, so that any of them
/// can run without the others.
bool hasOnlyIndependentLines(const lit::RunPlan &plan, Toolchain &toolchain);

} // namespace recheck::exec
