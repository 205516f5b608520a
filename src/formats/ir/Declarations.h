// For `--check-data`: the declarations of the functions that a module calls.
//
// FileCheck must meet them where the output has them. So those between two
// functions go with the first, and the others among the globals.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Sets what lies below each of `units`, which are the functions of `output`.
void addDeclarations(StringRef output, OutputUnits &units);

/// Checks those above the first function, or those below the last. Gives the
/// RUN lines that have none of their prefixes to do that under.
std::vector<const GeneratedRunLine *>
writeOuterDeclarations(ArrayRef<const GeneratedRunLine *> runs,
                       CheckSlot::Holds side, const SourceWithChecks &context,
                       Lines &out);

} // namespace recheck::formats
