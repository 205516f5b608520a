// Writes changed expectations into a test, in the style of their neighbours.
#pragma once

#include "Changes.h"

namespace recheck::edits::verifying {

/// Applies `changes` to the test, and returns its new lines. `text` is the
/// test's lines with a line feed after each, and `expectations` point into it.
/// A line that stays or is edited keeps its number. Relative locations still
/// count the old lines; see `keepExpectationTargets`.
Lines rewriteExpectations(StringRef text,
                          ArrayRef<VerifyExpectation> expectations,
                          const ExpectationChanges &changes,
                          lit::VerifierKind verifier);

} // namespace recheck::edits::verifying
