// The edits behind `recheck lint --fix`, and the mention of dead checks in an
// update.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/lint/Lint.h"

namespace recheck::edits {

/// Whether `fixDeadChecks` does something about a finding in `text`.
bool canFix(const lint::LintFinding &finding, StringRef text);

/// Applies the corrections of `findings`, and removes the orphaned checks of a
/// generated test. If the edit `mend` is set, it is then applied to the
/// corrected text.
Expected<Proposal> fixDeadChecks(const TestVersion &test,
                                 ArrayRef<lint::LintFinding> findings,
                                 const Edit &mend, const TestEnvironment &env);

/// For `EditTask::explain`: rewords `failure` if the failing check is a dead
/// check that `fixDeadChecks` has just corrected.
void explainRevivedFailure(const Proposal &proposal, Diagnostic &failure);

/// Wraps `edit` so that a test that the user has named also gets notes on its
/// first few dead checks.
Edit mentioningDeadChecks(Edit edit);

} // namespace recheck::edits
