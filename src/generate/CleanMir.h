#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <string>

namespace recheck::generate {

/// What the test's commands print for some MIR; nothing if one rejects it.
using MirTrial = function_ref<std::optional<std::string>(StringRef mir)>;

/// Removes each field, and the IR module, that makes no difference to the
/// machine code that `trial` gives.
std::string cleanMir(StringRef mir, MirTrial trial);

} // namespace recheck::generate
