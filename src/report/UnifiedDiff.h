#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::report {

/// A patch for `git apply` or `patch -p1`; empty if the texts are equal. Line
/// ends are part of the lines.
std::string unifiedDiff(StringRef path, StringRef oldText, StringRef newText,
                        bool color = false);

} // namespace recheck::report
