// The checks of one function, cut out of a draft so that they stand alone.
#pragma once

#include "OldChecks.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// Some generated check lines that are inserted into the test together.
struct GeneratedChecksToInsert {
  Lines lines;
  /// The number of the source line that follows `lines` in the draft.
  unsigned place = 0;
  /// Set if the excerpt is not a function's block of checks, but one check that
  /// defines a variable for that block, such as the check of an MLIR alias.
  bool isSupport = false;
  /// The lines of output that the excerpt matches, for each FileCheck call.
  std::map<const lit::CheckCall *, filecheck::MatchedLines> hits;
};

/// Cuts the checks of `units` out of `draft`, in order. A variable that another
/// function defines in `draft` is defined at its first use instead.
Expected<std::vector<GeneratedChecksToInsert>>
cutExcerpts(const testfile::Document &draft, const engine::UnitSet &units,
            const engine::OriginOfGeneratedChecks &generation);

} // namespace recheck::edits
