// The layout of `--include-generated-funcs`.
#pragma once

#include "recheck/languages/CheckSlots.h"
#include "recheck/languages/Context.h"

namespace recheck::languages {

/// Lays out a test as its source without the old checks, followed by one place
/// for the checks of all functions.
SourceWithCheckSlots layOutWithChecksAtEnd(const SourceWithChecks &context);

} // namespace recheck::languages
