#pragma once

#include "Listing.h"

namespace recheck::report {

/// Sets the traits and the callee of an instruction of IR, MIR or MLIR, whose
/// `opcode` must already be set. Its text is `results`, then `operation`.
void findIrTraits(StatementReadFromChecks &statement, StringRef results,
                  StringRef operation);

} // namespace recheck::report
