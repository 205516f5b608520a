// The words that may stand between the `=` and the opcode in MIR.
#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/Quirks.h"

namespace recheck::formats {

bool isMachineFlag(StringRef word);

/// Whether the script with these quirks knows it, too.
bool isKnownMachineFlag(StringRef word, const testfile::Quirks &quirks);

} // namespace recheck::formats
