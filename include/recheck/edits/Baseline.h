// Edits that also run a test with the baseline: the compiler from before the
// user's change. They need a `TestEnvironment::counterpart`.
#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::edits {

/// Makes the same change as `edit`, and adds what `edit` would have done with
/// the baseline's tools. A report can then tell the checks that the user's
/// compiler change alters from those that were already out of date.
Edit comparedWithBaseline(Edit edit);

/// Makes the edit for `--precommit`, which writes checks with the baseline's
/// tools. It applies `edit` to a test whose checks would differ between the
/// baseline and the changed compiler, and `editNewFunctions` to any other.
Edit precommit(Edit edit, Edit editNewFunctions);

} // namespace recheck::edits
