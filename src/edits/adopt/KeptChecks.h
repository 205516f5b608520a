// Puts the checks that stay back into the source.
#pragma once

#include "FateOfOldCheck.h"

namespace recheck::edits {

/// Returns `source` with the kept checks put back. `source` has none of the
/// checks of `dispositions`, which are lines of `before`. A kept check that
/// relies on a removed check is made to stand alone, or is dropped;
/// `dispositions` is updated to say which.
Lines withKeptChecks(ArrayRef<Line> source,
                     std::vector<FateOfOldCheck> &dispositions,
                     const testfile::Document &before, StringRef comment);

} // namespace recheck::edits
