// Turning lines of output into patterns.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::formats {

/// Assembly: one space between words, and at most one after the first blank.
void appendAsmLine(StringRef line, std::string &out);

/// IR and reports: one space between words; indentation stays.
std::string squeezeLines(ArrayRef<StringRef> lines);

/// The scripts check only the last line of a function called `stress...`.
void trimStressTest(StringRef name, std::string &body);

} // namespace recheck::formats
