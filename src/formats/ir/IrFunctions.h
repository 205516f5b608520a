#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// The function definitions in printed IR.
Expected<Units> findIrFunctions(StringRef output,
                                const SourceWithChecks &context);

/// Whether two functions differ only in comments and in the names of their
/// arguments, which captures hide.
bool differOnlyInArgumentNames(const Unit &a, const Unit &b,
                               const SourceWithChecks &context);

} // namespace recheck::formats
