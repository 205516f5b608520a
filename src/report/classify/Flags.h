#pragma once

#include "Pairing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// At most one of each kind, for its first line, the worst kind first.
std::vector<Flag> findFlags(const FunctionListing &olds,
                            const FunctionListing &news,
                            const StatementPairing &pairing);

Flag flagAt(FlagKind kind, const Check &check, Flag::Side side);

// For `findFlags`. Each gives a statement of `news`, or null.

/// An instruction that stayed, with operands that nothing around it explains.
const ListedStatement *findChangedOperands(const FunctionListing &olds,
                                           const FunctionListing &news,
                                           const StatementPairing &pairing);

/// A check that demands only a part of what an old one did.
const ListedStatement *findWeakenedCheck(const FunctionListing &news,
                                         const StatementPairing &pairing);

} // namespace recheck::report
