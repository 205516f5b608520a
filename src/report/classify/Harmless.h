#pragma once

#include "Listing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// Classifies a change as `OtherLines`, `Renamed` or `Reordered`, if the
/// listings can be shown to have the same flow of data. The order of memory
/// accesses is left to the flags.
std::optional<ChangeClass> findHarmlessClass(const CodeReadFromChecks &olds,
                                             const CodeReadFromChecks &news);

} // namespace recheck::report
