// The edits behind `recheck lint --fix`, and the mention of dead checks in an
// update.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/lint/Lint.h"

namespace recheck::edits {

/// Whether `fixDeadChecks` does something about a finding in `text`.
bool canFix(const lint::Finding &finding, StringRef text);

/// Applies the corrections of `findings`, and removes the orphaned checks of a
/// generated test. If `mend` is set, it then gets the corrected text.
Expected<Proposal> fixDeadChecks(const TestVersion &test,
                                 ArrayRef<lint::Finding> findings,
                                 const Edit &mend, const TestEnvironment &env);

/// For `EditTask::explain`: says so if the check that fails is one that
/// `fixDeadChecks` has revived.
void explainRevivedFailure(const Proposal &proposal, Diagnostic &failure);

/// Like `edit`, but a test that the user has named gets a note for each
/// finding.
Edit mentioningDeadChecks(Edit edit);

} // namespace recheck::edits
