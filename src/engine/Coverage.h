// Whether each RUN line still checks each function.
#pragma once

#include "recheck/engine/Contract.h"
#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// Compares the functions that each generated RUN line checks. Gives errors for
/// those that would be lost, and warnings for gaps that were there.
Diagnostics compareCoverage(const Document &before, const Document &after,
                            const Generation &generation,
                            const Contract &contract);

} // namespace recheck::engine
