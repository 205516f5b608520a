// From the output of one RUN line to its checks, one for each line.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::text {

/// Makes the checks for the output of `run`. Each line of the result is what
/// follows the prefix, as in `-NEXT: Size: 4`. Empty if there is nothing to
/// check.
Expected<std::string> transcribe(const GeneratedRunLine &run,
                                 const SourceWithChecks &context,
                                 exec::Runner &runner);

/// Whether some FileCheck call takes the blanks after a directive's colon for a
/// part of the pattern.
bool countsEveryBlank(const lit::RunPlan &plan);

} // namespace recheck::formats::text
