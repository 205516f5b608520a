// The edits behind `recheck lint --fix`, and the notes that an update gives on
// dead checks: lines that look like checks but test nothing, as when the prefix
// is misspelled.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/lint/Lint.h"

namespace recheck::edits {

/// Whether `fixDeadChecks` does something about a finding in `text`.
bool canFix(const lint::LintFinding &finding, StringRef text);

/// Applies the corrections of the lint `findings`. In a generated test, it also
/// removes the checks whose prefix no RUN line uses. If the edit `mend` is set,
/// it is then applied to the corrected text.
Expected<Proposal> fixDeadChecks(const TestVersion &test,
                                 ArrayRef<lint::LintFinding> findings,
                                 const Edit &mend, const TestEnvironment &env);

/// For `EditTask::explain`: rewords `failure` if the failing check had no
/// effect until `fixDeadChecks` corrected it, such as one that lacked its
/// colon.
void explainRevivedFailure(const Proposal &proposal, Diagnostic &failure);

/// Wraps `edit` so that a test that the user has named also gets notes on its
/// first few dead checks, which are lines that look like checks but test
/// nothing.
Edit mentioningDeadChecks(Edit edit);

} // namespace recheck::edits
