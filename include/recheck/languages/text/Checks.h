#pragma once

#include "recheck/languages/Context.h"

namespace recheck::languages {

/// Whether `line` is nothing but a check under one of `prefixes`. Like
/// `isCheckOf`, but for any comment marker.
bool holdsOnlyCheck(const Line &line, const PrefixSet &prefixes);

} // namespace recheck::languages
