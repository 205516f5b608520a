#pragma once

#include <string>
#include <vector>

namespace recheck::exec {

/// The changes that leave of our environment what lit passes on to a test, and
/// add what LLVM's suites set. None if `RECHECK_KEEP_ENV` is set.
std::vector<std::string> litEnvironment();

} // namespace recheck::exec
