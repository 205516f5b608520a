// The comparison of one function's old and new checks.
#pragma once

#include "Listing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// One function's checks in one version of a test.
struct OldOrNewFunctionChecks {
  Checks checks;
  FunctionTargetAndSignature surroundings;
};

/// Receives a function's old and new code, if the change needs a human's
/// review.
using OldAndNewCodeCallback =
    function_ref<void(const CodeReadFromChecks &, const CodeReadFromChecks &)>;

/// Classifies and flags the change from one function's old checks to its new
/// ones, which must differ. The caller fills in the function, the target and
/// the RUN lines.
FunctionChange compareChecks(OldOrNewFunctionChecks before,
                             OldOrNewFunctionChecks after,
                             WhetherToComputeDiffs detail,
                             OldAndNewCodeCallback useListings = nullptr);

} // namespace recheck::report
