// The comparison of one function's old and new checks.
#pragma once

#include "Listing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// One function's checks in one version of a test.
struct OldOrNewFunctionChecks {
  Checks checks;
  TargetOfFunction surroundings;
};

/// Gets the old and the new code of a change that needs a look.
using ListingsHook =
    function_ref<void(const FunctionListing &, const FunctionListing &)>;

/// The two must differ. Leaves the function, the target and the RUN lines to
/// the caller.
FunctionChange compareChecks(OldOrNewFunctionChecks before,
                             OldOrNewFunctionChecks after, ReportDetail detail,
                             ListingsHook useListings = nullptr);

} // namespace recheck::report
