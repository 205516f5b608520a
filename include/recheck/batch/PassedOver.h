#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::batch {

/// Whether a file or folder called `name` is never a test: lit passes over it
/// too, or a patch tool or an editor has left it behind.
inline bool isNeverATest(StringRef name) {
  return name == "Output" || name == "Inputs" || name.ends_with("~") ||
         name.ends_with(".orig");
}

/// Whether a path from git is no test, by its name or that of a folder in it.
inline bool holdsNoTest(StringRef path) {
  return llvm::any_of(llvm::split(path, '/'), isNeverATest);
}

} // namespace recheck::batch
