#pragma once

#include "Pairing.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// At most one of each kind, for its first line, the worst kind first.
std::vector<Flag> findFlags(const Listing &olds, const Listing &news,
                            const Pairing &pairing);

Flag flagAt(FlagKind kind, const Check &check, Flag::Side side);

} // namespace recheck::report
