// Making a failing test pass, whether a person or a program wrote its checks.
#pragma once

#include "recheck/edits/Update.h"

namespace recheck::edits {

/// Edits the hand-written checks that fail, as little as it can. A generated
/// test that fails is updated with `options`.
Expected<Proposal> mend(const TestVersion &test, const UpdateOptions &options,
                        const TestEnvironment &env);

} // namespace recheck::edits
