#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/report/Collector.h"
#include "recheck/support/WorkerPool.h"

namespace recheck::report {

/// Adds the tests under `paths` whose checks differ within `range`, which is as
/// `batch::forEachRevised` takes it.
Expected<RunFacts> addRevised(StringRef range, ArrayRef<std::string> paths,
                              Collector &collector, exec::Executor &executor,
                              WorkerPool &pool);

} // namespace recheck::report
