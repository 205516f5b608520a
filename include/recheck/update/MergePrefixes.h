// Chooses a test's prefixes from what its RUN lines print.
#pragma once

#include "recheck/update/Section.h"

namespace recheck {

/// Sets `Run::prefixes` and edits the RUN lines in `setup.lines`. The sections
/// must have their outlines, and are replaced by ones without.
Error mergePrefixes(TestSetup &setup, Sections &sections, const lit::Plan &plan,
                    const TestFile &file);

/// Says so if `--merge-lines` has no prefix to put shared lines under.
void noteUnsharedRuns(const Sections &sections, Diagnostics &diagnostics);

} // namespace recheck
