#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/report/Changes.h"
#include "recheck/report/Collector.h"
#include "recheck/support/WorkerPool.h"

namespace recheck::report {

/// Adds to a report the tests under `paths` whose checks differ within a git
/// `range`, such as `BASE..HEAD`.
Expected<ResultsFileMetadata>
addRevised(StringRef range, ArrayRef<std::string> paths,
           TestRecordCollector &collector, exec::Executor &executor,
           WorkerPool &pool, std::optional<McaTools> tools);

} // namespace recheck::report
