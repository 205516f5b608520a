#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// Quotes each check that goes, unless something takes its place.
Diagnostics quoteLostChecks(const Proposal &proposal);

} // namespace recheck::engine
