#pragma once

#include "Places.h"

namespace recheck::languages {

/// The source with a place for checks above each function that is to be
/// checked. A note lists the functions that are left unchecked.
Expected<SourceWithCheckSlots>
layOutSource(ArrayRef<CompilerOutput> runs,
             const CandidateCheckPositions &places,
             const OldLabelChecks &labels, const SourceWithChecks &context,
             Diagnostics &diagnostics);

} // namespace recheck::languages
