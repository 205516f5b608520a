#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

/// Whether clang's output may change if its source becomes `lines`, which
/// differs from the original only in comments. True when in doubt.
bool mayDependOnLines(StringRef path, ArrayRef<Line> lines,
                      ArrayRef<CompilerOutput> compilations);

} // namespace recheck::languages
