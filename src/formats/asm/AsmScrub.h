#pragma once

#include "Targets.h"
#include "recheck/languages/Context.h"

#include <string>

namespace recheck::formats {

/// Turns the lines of a function into patterns that unrelated changes, such as
/// to stack offsets, do not break.
std::string scrubAssembly(ArrayRef<StringRef> lines, const AsmDialect &dialect,
                          const languages::SourceWithChecks &context);

/// Lets 32-bit and 64-bit x86 share a function that differs only in `retl`.
std::string blurReturnWidth(StringRef body);

} // namespace recheck::formats
