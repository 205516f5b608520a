#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::batch {

/// What lit does not take for a test either, and what patch tools and editors
/// leave behind. `name` is that of a file or a folder.
inline bool isNeverATest(StringRef name) {
  return name == "Output" || name == "Inputs" || name.ends_with("~") ||
         name.ends_with(".orig");
}

/// Whether a path from git is no test, by its name or that of a folder in it.
inline bool holdsNoTest(StringRef path) {
  return llvm::any_of(llvm::split(path, '/'), isNeverATest);
}

} // namespace recheck::batch
