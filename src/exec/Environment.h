#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace recheck::exec {

/// The changes that turn recheck's environment into `ofSuite`, the lit suite's
/// environment. If that is unknown, the result is what lit passes on and LLVM's
/// suites set. With `RECHECK_KEEP_ENV` no variable is removed.
std::vector<std::string>
litEnvironment(std::optional<ArrayRef<std::string>> ofSuite);

} // namespace recheck::exec
