// The tests that the next commit changes, as git's index holds them.
#pragma once

#include "recheck/batch/Discovery.h"

namespace recheck::batch {

/// The staged files that have a header, each with its contents. If there are
/// `paths`, only those under them. The work tree is not looked at.
Expected<std::vector<TestInput>> findStagedTests(ArrayRef<std::string> paths,
                                                 exec::Executor &executor);

} // namespace recheck::batch
