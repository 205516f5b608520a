// The layout of `--include-generated-funcs`.
#pragma once

#include "recheck/languages/Context.h"
#include "recheck/languages/Outline.h"

namespace recheck::languages {

/// Lays out a test as its source without the old checks, followed by one place
/// for the checks of all functions.
Outline layOutWithChecksAtEnd(const SourceWithChecks &context);

} // namespace recheck::languages
