#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/Format.h"

#include <string>

namespace recheck {

/// Captures each virtual register of a function under the name of the opcode
/// that first defines it: `%3 = G_OR` becomes `[[OR1:%[0-9]+]] = G_OR`.
std::string captureVirtualRegisters(StringRef body, const Format &format);

} // namespace recheck
