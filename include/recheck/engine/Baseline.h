// Running a test with the tools from before the user's change, and comparing
// what they print with what today's tools do.
#pragma once

#include "recheck/engine/LineEdit.h"
#include "recheck/engine/Planning.h"

namespace recheck::engine {

/// Fails if `env`, the baseline, lacks a compiler that `plan` runs. Adds to
/// `notes` which of LLVM's other tools it lacks.
Error requireBaselineTools(const lit::RunPlan &plan, const TestEnvironment &env,
                           Diagnostics &notes);

/// Runs `test` to get the input of each FileCheck call. `env` may have the
/// baseline's tools or today's. Fails if the baseline lacks a compiler, or has
/// one that cannot start.
Expected<std::shared_ptr<exec::Runner>>
runForComparison(const TestVersion &test, const TestEnvironment &env,
                 Diagnostics &notes);

/// `own` and `other` are two runs of one test, and `call` is a FileCheck call
/// of `own`. Gives the input of the same call in `other`; null if there is
/// none.
const exec::OutputForFileCheck *findSameCall(const lit::CheckCall &call,
                                             const exec::Runner &own,
                                             const exec::Runner &other);

/// The first lines in which two outputs differ, apart from addresses, paths,
/// dates and versions of the compiler. `LineEdit::line` is left to the caller.
std::optional<LineEdit> findFirstDifference(StringRef before, StringRef after);

} // namespace recheck::engine
