// Places checks by a diff of the old and the new compiler's output: each check
// goes to the new text that replaces the old text which it matched.
#pragma once

#include "../align/Align.h"

namespace recheck::edits::mending {

/// The checks between two labels, and where they match in the baseline's
/// output.
struct ChecksMatchedInBaseline {
  const IndexedOutput &output;
  OutputSpan range;
  std::vector<CheckWithOutputMatch> steps;
};

/// Places the checks of `old` in `block`, the same `-LABEL` block of the new
/// output. Each goes to the line that its old line has become.
CheckAlignment alignByBaseline(const OutputBetweenLabels &block,
                               const ChecksMatchedInBaseline &old);

} // namespace recheck::edits::mending
