// Puts the checks that stay back into the source.
#pragma once

#include "FateOfOldCheck.h"

namespace recheck::edits {

/// `source` has none of the checks of `dispositions`, which are lines of
/// `before`. A kept check that leans on one that goes is made to stand alone,
/// or is dropped; `dispositions` says which.
Lines withKeptChecks(ArrayRef<Line> source,
                     std::vector<FateOfOldCheck> &dispositions,
                     const testfile::Document &before, StringRef comment);

} // namespace recheck::edits
