// The layout of `--include-generated-funcs`.
#pragma once

#include "recheck/languages/Context.h"
#include "recheck/languages/Outline.h"

namespace recheck::languages {

/// The source without checks, then a slot for all units.
Outline layOutWithChecksAtEnd(const SourceWithChecks &context);

} // namespace recheck::languages
