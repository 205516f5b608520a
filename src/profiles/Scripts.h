#pragma once

#include "recheck/profiles/Profile.h"

namespace recheck::profiles {

/// A profile for each of LLVM's `update_*_test_checks.py`.
std::vector<Profile> llvmScripts();

} // namespace recheck::profiles
