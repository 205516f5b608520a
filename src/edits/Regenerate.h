#pragma once

#include "recheck/edits/Update.h"

namespace recheck::edits {

/// `update` for a text without conflicts.
Expected<Proposal> regenerate(const Test &test, const UpdateOptions &options,
                              const Workbench &bench);

} // namespace recheck::edits
