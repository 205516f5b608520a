#pragma once

#include "recheck/batch/Discovery.h"
#include "recheck/exec/Executor.h"

namespace recheck::batch {

/// The files of the work tree that differ from the revision `base`, and those
/// that git neither tracks nor ignores. If there are `paths`, only those under
/// them. Like the files of a folder, they may not be tests.
Expected<std::vector<TestInput>> findChangedFiles(StringRef base,
                                                  ArrayRef<std::string> paths,
                                                  exec::Executor &executor);

} // namespace recheck::batch
