#pragma once

#include "Pairing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// Finds what a reviewer should notice in a function's change. Gives at most
/// one flag of each kind, at the first line that shows it, the worst kind
/// first.
std::vector<ReviewFlag> findFlags(const CodeReadFromChecks &olds,
                                  const CodeReadFromChecks &news,
                                  const StatementPairing &pairing);

ReviewFlag flagAt(ReviewFlagKind kind, const Check &check,
                  ReviewFlag::Side side);

// Helpers of `findFlags`. Each gives a statement of `news`, or null.

/// Finds an instruction that stayed, but whose operands changed in a way that
/// no neighbouring change explains.
const StatementReadFromChecks *
findChangedOperands(const CodeReadFromChecks &olds,
                    const CodeReadFromChecks &news,
                    const StatementPairing &pairing);

/// Finds a check that demands only a part of what an old one did.
const StatementReadFromChecks *
findWeakenedCheck(const CodeReadFromChecks &news,
                  const StatementPairing &pairing);

} // namespace recheck::report
