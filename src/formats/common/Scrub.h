// Turning lines of output into patterns.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::formats {

/// Appends a line of assembly to `out`, with one space between words, and at
/// most one after the first blank of the indentation.
void appendAsmLine(StringRef line, std::string &out);

/// Joins lines of IR or of a report, with one space between words. Indentation
/// stays.
std::string squeezeLines(ArrayRef<StringRef> lines);

/// Cuts the body of a function called `stress...` down to its last line, which
/// is all that LLVM's scripts check.
void trimStressTest(StringRef name, std::string &body);

} // namespace recheck::formats
