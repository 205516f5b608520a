// The comparison of one function's old and new checks.
#pragma once

#include "Listing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// One function's checks in one version of a test.
struct Version {
  Checks checks;
  ListingContext surroundings;
};

/// The two must differ. Leaves the function, the target and the RUN lines to
/// the caller.
FunctionChange compareChecks(const Version &before, const Version &after,
                             ReportDetail detail);

} // namespace recheck::report
