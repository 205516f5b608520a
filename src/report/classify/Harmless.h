#pragma once

#include "Listing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// `OtherLines`, `Renamed` or `Reordered`, if the listings can be shown to have
/// the same flow of data. The order of memory accesses is left to the flags.
std::optional<ChangeClass> findHarmlessClass(const Listing &olds,
                                             const Listing &news);

} // namespace recheck::report
