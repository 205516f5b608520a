#pragma once

#include "recheck/profiles/Profile.h"

namespace recheck::profiles {

/// For the output that no other kind knows.
Profile text();

} // namespace recheck::profiles
