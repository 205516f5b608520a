#pragma once

#include "recheck/batch/FromGit.h"
#include "recheck/report/Changes.h"

namespace recheck::report {

/// Compares the checks of two versions of a test, and starts no process. Gives
/// nothing if neither is a test with checks.
std::optional<TestRecord> compareVersions(const batch::FileInTwoRevisions &file,
                                          std::optional<McaTools> tools = {});

} // namespace recheck::report
