#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

/// Whether clang could have printed something else, had its source been
/// `lines`: the same code, with other comments between. In doubt, yes.
bool mayDependOnLines(StringRef path, ArrayRef<Line> lines,
                      ArrayRef<CompilerOutput> compilations);

} // namespace recheck::languages
