#pragma once

#include "recheck/languages/Context.h"

namespace recheck::languages {

/// Like `isCheckOf`, for any comment marker.
bool holdsOnlyCheck(const Line &line, const PrefixSet &prefixes);

} // namespace recheck::languages
