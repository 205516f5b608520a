#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/STLExtras.h"

namespace recheck::inline support {

inline bool containsAny(StringRef text, ArrayRef<StringLiteral> parts) {
  return llvm::any_of(parts,
                      [&](StringRef part) { return text.contains(part); });
}

} // namespace recheck::inline support
