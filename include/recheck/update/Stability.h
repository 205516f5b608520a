#pragma once

#include "recheck/update/Section.h"

namespace recheck {

/// Passes that add globals often do so in the order of a hash table, and
/// authors then delete those checks by hand. So before `draft` gives a checked
/// test its first checks of variables, the compilers must repeat their order.
Error confirmOrderOfGlobals(const Sections &sections, ArrayRef<Line> draft);

} // namespace recheck
