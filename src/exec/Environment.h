#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace recheck::exec {

/// The changes that turn our environment into `ofSuite`; without one, into what
/// lit passes on and LLVM's suites set. With `RECHECK_KEEP_ENV` nothing is
/// removed.
std::vector<std::string>
litEnvironment(std::optional<ArrayRef<std::string>> ofSuite);

} // namespace recheck::exec
