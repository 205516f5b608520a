// The tests that the next commit changes, as git's index holds them.
#pragma once

#include "recheck/batch/Discovery.h"

namespace recheck::batch {

/// The staged files that have a header, or with `takesHandWritten` a RUN line,
/// each with its contents. If there are `paths`, only those under them. The
/// work tree is not looked at.
Expected<std::vector<TestInput>> findStagedTests(ArrayRef<std::string> paths,
                                                 bool takesHandWritten,
                                                 exec::Executor &executor);

} // namespace recheck::batch
