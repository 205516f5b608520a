// What the kernel follows by itself on the way to a program.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::inline support {

/// The program after a script's `#!`, or the loader of a 64-bit program. Empty
/// if there is none.
std::string interpreterOf(StringRef path);

/// Empty if `path` is no symbolic link.
std::string linkTarget(StringRef path);

} // namespace recheck::inline support
