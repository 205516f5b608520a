// Finds the registers that have a meaning outside a function, such as its
// arguments. Any other register may be renamed consistently without changing
// the flow of data.
#pragma once

#include "Machines.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::report {

/// Sets `RegisterOrValueName::isFixed` and `CodeReadFromChecks::keepsOrder` for
/// a listing of assembly. `labels` are the names that are local labels.
void fixNames(CodeReadFromChecks &listing,
              const llvm::DenseSet<unsigned> &labels,
              const TargetFacts &machine,
              const FunctionTargetAndSignature &context);

} // namespace recheck::report
