// Finds the registers that have a meaning outside a function, such as its
// arguments. Any other register may be renamed consistently without changing
// the flow of data.
#pragma once

#include "Machines.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::report {

/// Sets `RegisterOrValueName::isFixed` and `FunctionListing::keepsOrder` for a
/// listing of assembly. `labels` are the names that are local labels.
void fixNames(FunctionListing &listing, const llvm::DenseSet<unsigned> &labels,
              const TargetFacts &machine, const FunctionContext &context);

} // namespace recheck::report
