// From the output of one RUN line to its checks, one for each line.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::text {

/// Each line is what follows the prefix in a check, as `-NEXT: Size: 4` does.
/// Empty if there is nothing to check.
Expected<std::string> transcribe(const GeneratedRunLine &run,
                                 const SourceWithChecks &context,
                                 exec::Runner &runner);

/// Whether some FileCheck call takes the blanks after a directive's colon for a
/// part of the pattern.
bool countsEveryBlank(const lit::RunPlan &plan);

} // namespace recheck::formats::text
