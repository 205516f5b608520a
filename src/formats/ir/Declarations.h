// For `--check-data`: the declarations of the functions that a module calls.
//
// Checks must be in the order of the output. So a `declare` between two
// functions is checked with the function above it, and any other `declare` with
// the globals.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Gives each of `units`, which are the functions of `output`, the declarations
/// between it and the next function.
void addDeclarations(StringRef output, OutputUnits &units);

/// Writes checks for the declarations above the first function, or below the
/// last. Returns the RUN lines whose declarations stay unchecked, because all
/// their prefixes conflict.
std::vector<const GeneratedRunLine *>
writeOuterDeclarations(ArrayRef<const GeneratedRunLine *> runs,
                       CheckSlot::Holds side, const SourceWithChecks &context,
                       Lines &out);

} // namespace recheck::formats
