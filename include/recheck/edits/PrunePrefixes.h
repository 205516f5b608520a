#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::edits {

/// The prefixes that no check uses leave the RUN lines and the footer. Those
/// that have to stay get a warning.
Expected<Proposal> prunePrefixes(const Test &test, const Workbench &bench);

} // namespace recheck::edits
