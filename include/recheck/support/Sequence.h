#pragma once

#include "recheck/support/LLVM.h"

#include <vector>

namespace recheck::inline support {

/// The indices of a longest strictly increasing subsequence. Among equally long
/// ones, it prefers those that end in smaller and later values.
std::vector<size_t> longestIncreasing(ArrayRef<size_t> values);

} // namespace recheck::inline support
