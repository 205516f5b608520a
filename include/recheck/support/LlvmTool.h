// Tells the programs that are built on LLVM from all others.
#pragma once

#include "recheck/support/LLVM.h"

namespace recheck::inline support {

/// Whether the executable at `path` calls LLVM's or MLIR's C++ libraries, or
/// has them linked in. Its name plays no part, so `my-opt` counts, and a script
/// called `opt` does not.
bool isBuiltOnLlvm(StringRef path);

/// Like `isBuiltOnLlvm`, but only for MLIR's libraries.
bool isBuiltOnMlir(StringRef path);

} // namespace recheck::inline support
