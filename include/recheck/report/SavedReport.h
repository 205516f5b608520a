#pragma once

#include "recheck/report/Collector.h"

namespace recheck::report {

/// Adds the tests of saved results files to `collector`. Warns if the files do
/// not make up a whole run, as when a shard is missing.
Expected<ResultsFileMetadata> addSaved(ArrayRef<std::string> paths,
                                       TestRecordCollector &collector,
                                       Console &console);

} // namespace recheck::report
