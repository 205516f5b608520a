#pragma once

#include "recheck/support/LLVM.h"

namespace recheck::inline support {

/// The one of `candidates` that `word` is most likely a misspelling of, such as
/// `lint` for `lnit`. Empty if none is close.
StringRef findNearestSpelling(StringRef word, ArrayRef<StringRef> candidates);

} // namespace recheck::inline support
