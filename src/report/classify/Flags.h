#pragma once

#include "Pairing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// At most one of each kind, for its first line, the worst kind first.
std::vector<ReviewFlag> findFlags(const FunctionListing &olds,
                                  const FunctionListing &news,
                                  const StatementPairing &pairing);

ReviewFlag flagAt(FlagKind kind, const Check &check, ReviewFlag::Side side);

// For `findFlags`. Each gives a statement of `news`, or null.

/// An instruction that stayed, with operands that nothing around it explains.
const CheckedStatement *findChangedOperands(const FunctionListing &olds,
                                            const FunctionListing &news,
                                            const StatementPairing &pairing);

/// A check that demands only a part of what an old one did.
const CheckedStatement *findWeakenedCheck(const FunctionListing &news,
                                          const StatementPairing &pairing);

} // namespace recheck::report
