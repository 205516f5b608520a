// The kinds for MLIR, which no script has.
#pragma once

#include "recheck/profiles/Profile.h"

namespace recheck::profiles {

Profile mlir();
/// MLIR that is translated to LLVM IR.
Profile translation();

} // namespace recheck::profiles
