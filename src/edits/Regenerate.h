#pragma once

#include "recheck/edits/Update.h"

namespace recheck::edits {

/// Regenerates the checks of a test that has no conflict markers.
Expected<Proposal> regenerate(const TestVersion &test,
                              const UpdateOptions &options,
                              const TestEnvironment &env);

} // namespace recheck::edits
