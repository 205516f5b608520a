#pragma once

#include "recheck/testfile/Checks.h"

namespace recheck::mca {

/// A `-NOT` check makes its prefix the author's: nothing is written for it.
bool reservesPrefix(const Line &line, const CheckLine &check);

/// `lines` without the generated checks of `prefixes`, with every indentation
/// two spaces deep, and with no blank line after another or at the end.
Lines tidySource(ArrayRef<Line> lines, const PrefixSet &prefixes);

} // namespace recheck::mca
