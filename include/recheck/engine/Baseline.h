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

/// Runs all FileCheck calls of `test` with `env`, which has either set of
/// tools. Fails if the baseline lacks a compiler, or has one that cannot start.
Expected<std::shared_ptr<exec::Runner>>
runForComparison(const TestVersion &test, const TestEnvironment &env,
                 Diagnostics &notes);

/// Finds the output that `other`, a second run of the same test, gives to a
/// FileCheck call. `call` names that call in the plan of `own`. Null if `other`
/// has no such call.
const exec::OutputForFileCheck *findSameCall(const lit::CheckCall &call,
                                             const exec::Runner &own,
                                             const exec::Runner &other);

/// The first lines in which two outputs differ, apart from addresses, paths,
/// dates and versions of the compiler. `LineEdit::line` is left to the caller.
std::optional<LineEdit> findFirstDifference(StringRef before, StringRef after);

} // namespace recheck::engine
