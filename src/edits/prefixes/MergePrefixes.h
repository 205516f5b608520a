// Chooses a test's prefixes from what its RUN lines print.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/engine/Draft.h"

namespace recheck::edits {

/// For `--merge-prefixes`: chooses the prefixes of `piece.runs` anew, and edits
/// the RUN lines to match.
Error mergePrefixes(const engine::TestWithOutputs &observed,
                    engine::InputForGeneratingChecks &piece,
                    const UpdateOptions &options);

/// Adds a note if `--merge-lines` has no prefix to put shared lines under.
Error noteUnsharedRuns(const engine::TestWithOutputs &observed,
                       engine::InputForGeneratingChecks &piece);

} // namespace recheck::edits
