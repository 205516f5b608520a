#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/Quirks.h"

#include <string>

namespace recheck::formats {

/// Captures each virtual register of a function under the name of the opcode
/// that first defines it: `%3 = G_OR` becomes `[[OR1:%[0-9]+]] = G_OR`.
std::string captureVirtualRegisters(StringRef body,
                                    const testfile::Quirks &quirks);

} // namespace recheck::formats
