#pragma once

#include "recheck/profiles/Profile.h"

namespace recheck::profiles {

/// Those of LLVM's scripts, and then our own. The last resort comes last.
const Catalog &allKinds();

} // namespace recheck::profiles
