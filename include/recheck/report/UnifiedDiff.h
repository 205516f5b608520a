#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::report {

/// A patch for `git apply` or `patch -p1`; empty if the texts are equal. Line
/// ends are part of the lines.
std::string unifiedDiff(StringRef path, StringRef oldText, StringRef newText,
                        bool color = false);

/// Makes `path` relative to the working folder if it lies inside, since
/// `git apply` takes neither `./` nor an absolute path.
std::string pathInPatch(StringRef path);

/// The `diff --git` line of a patch, which tells git that `path` is relative to
/// the top of the work tree.
std::string gitDiffHeader(StringRef path, bool color);

} // namespace recheck::report
