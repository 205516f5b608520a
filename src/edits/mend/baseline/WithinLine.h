// Once a line of the baseline's output is paired with a new line, this finds
// the part of the new line that a check should cover.
#pragma once

#include "../align/Align.h"

namespace recheck::edits::mending {

/// Finds what the text that a check matched at `was` in the baseline's output
/// has become on `line` of today's.
CounterpartInNewOutput followWithinLine(const CheckMatch &was,
                                        const IndexedOutput &baseline,
                                        size_t line,
                                        const IndexedOutput &output);

} // namespace recheck::edits::mending
