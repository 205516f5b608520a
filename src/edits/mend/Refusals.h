// The alignments that pass, but that only a person can say are right.
#pragma once

#include "Align.h"

#include "recheck/support/Diagnostic.h"

namespace recheck::edits::mending {

/// Fails if taking `steps` could make the block test something else, or less.
Error refuseUnsafeAlignment(const LabelRange &block, ArrayRef<Step> steps);

/// Whether the check of `step` still names the same function after its edit.
/// A check that names none does.
bool keepsFunctionName(const Step &step, const IndexedOutput &output);

} // namespace recheck::edits::mending
