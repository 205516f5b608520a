// Updating a test in which git has left conflicts.
#pragma once

#include "recheck/update/Update.h"

namespace recheck {

/// Runs the pipeline on one side of the conflicts, proving every check. Also
/// gives the numbers of the lines that it kept rather than generated.
using SideUpdater = function_ref<TestResult(
    const TestInput &, const UpdateOptions &, std::vector<unsigned> &kept)>;

/// Gives nothing if the file has no conflicts, or is no generated test.
std::optional<TestResult> resolveConflicts(const TestInput &input,
                                           const UpdateOptions &options,
                                           SideUpdater update);

} // namespace recheck
