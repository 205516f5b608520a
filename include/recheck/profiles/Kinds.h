#pragma once

#include "recheck/profiles/Profile.h"

namespace recheck::profiles {

/// Those of LLVM's scripts, and our own.
const Catalog &allKinds();

} // namespace recheck::profiles
