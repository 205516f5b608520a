// Reading lines of MIR, in a test or in output.
#pragma once

#include "recheck/support/LLVM.h"

namespace recheck::languages {

/// The value of a `name:` line, without quotes; empty for any other line.
StringRef parseMirName(StringRef line);

/// Whether LLVM's update scripts can read this name of a machine function.
bool isPlainMirName(StringRef name);

/// Whether `line` starts a basic block, as `  bb.1.exit:` does.
bool isMirBlockLabel(StringRef line);

} // namespace recheck::languages
