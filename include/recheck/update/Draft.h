// Fills the outlines with checks, and frames the result.
#pragma once

#include "recheck/update/Section.h"

namespace recheck {

/// The whole new test.
Expected<Lines> makeDraft(const TestSetup &setup, const Sections &sections,
                          Repairs repairs);

} // namespace recheck
