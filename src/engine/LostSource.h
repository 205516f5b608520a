#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// Quotes what generation takes from a test besides checks. The scripts drop
/// some comments, and `--unique` and templates drop statements.
Diagnostics quoteLostSource(const Proposal &proposal);

} // namespace recheck::engine
