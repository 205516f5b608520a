#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// The function definitions in printed IR.
Expected<OutputUnits> findIrFunctions(StringRef output,
                                      const SourceWithChecks &context);

/// Whether two functions differ only in comments and in the names of their
/// arguments, which captures hide.
bool differOnlyInArgumentNames(const OutputUnit &a, const OutputUnit &b,
                               const SourceWithChecks &context);

} // namespace recheck::formats
