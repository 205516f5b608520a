#pragma once

#include "recheck/report/Collector.h"

namespace recheck::report {

/// Adds the tests of saved results, and warns if these make no whole run.
Expected<BatchMetadata> addSaved(ArrayRef<std::string> paths,
                                 ResultCollector &collector, Console &console);

} // namespace recheck::report
