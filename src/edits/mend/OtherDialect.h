// The Python `filecheck`s take things that LLVM's does not: `\w`, `\d` and `\s`
// in a regex, a `-NEXT` as the first check, and a `-NEXT` without a pattern for
// an empty line. Mending matches with
// LLVM's code, so it works on a translation. The suite's own program judges the
// result.
#pragma once

#include "MendChecks.h"

namespace recheck::edits::mending {

/// `lines`, with the checks of `outputs` as LLVM's FileCheck would spell them.
Lines toLlvmDialect(ArrayRef<Line> lines,
                    ArrayRef<FileCheckCallWithInput> outputs);

/// Undoes `toLlvmDialect` in `mended`, whose line numbers index `original` and
/// `translated` from 1.
void fromLlvmDialect(Lines &mended, ArrayRef<Line> original,
                     ArrayRef<Line> translated);

} // namespace recheck::edits::mending
