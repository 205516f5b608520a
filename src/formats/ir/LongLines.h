// FileCheck's regex engine needs minutes for a line that defines 200 variables
// as `.*`. Such a line is continued in `-SAME` lines, which take it no time.
#pragma once

#include "recheck/merge/CheckBlockText.h"
#include "recheck/support/LLVM.h"

namespace recheck::formats {

/// Breaks up each check of `block` that defines very many variables, so that
/// each definition has a line of its own.
void breakLongLines(merge::CheckBlockText &block);

/// Whether the pattern of a `-SAME` line was split off by `breakLongLines`.
bool continuesLongLine(StringRef pattern);

/// The pattern as it was before `continuation` was broken off.
std::string rejoinLongLine(StringRef start, StringRef continuation);

} // namespace recheck::formats
