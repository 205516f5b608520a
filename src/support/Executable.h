// The files that the kernel opens by itself to start a program: the targets of
// links, and interpreters.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::inline support {

/// The program after a script's `#!`, or the loader of a 64-bit program. Empty
/// if there is none.
std::string interpreterOf(StringRef path);

/// The target of the symbolic link at `path`; empty if `path` is no link.
std::string linkTarget(StringRef path);

} // namespace recheck::inline support
