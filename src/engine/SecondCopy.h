#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

/// Runs a second copy of the test. Gives the runs outputs with markers where
/// the two differ, and the units that those split into.
Error hideVariation(const Test &test, Observed &observed);

} // namespace recheck::engine
