#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/update/Settings.h"

namespace recheck {

/// `test` without the prefixes that no check uses: they leave the RUN lines and
/// the footer. Those that have to stay get a warning.
Expected<std::string> prunePrefixes(StringRef test, const Settings &settings,
                                    Diagnostics &diagnostics);

} // namespace recheck
