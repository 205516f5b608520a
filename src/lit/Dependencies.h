#pragma once

#include "recheck/lit/Plan.h"

namespace recheck::lit {

/// Fills in each run's prerequisites, producers and part, from the files that
/// the steps name.
void resolveDependencies(Plan &plan);

} // namespace recheck::lit
