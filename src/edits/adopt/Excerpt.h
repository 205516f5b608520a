// Cuts one function's checks out of a regenerated test, so that they work
// without the checks of the other functions.
#pragma once

#include "OldChecks.h"
#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// Some generated check lines that are inserted into the test together.
struct GeneratedChecksToInsert {
  Lines lines;
  /// The number of the source line that follows `lines` in the regenerated
  /// test.
  unsigned place = 0;
  /// Set if the excerpt is not a function's block of checks, but one check that
  /// defines a variable for that block, such as the check of an MLIR alias.
  bool isSupport = false;
  /// The lines of output that the excerpt matches, for each FileCheck call.
  std::map<const lit::CheckCall *, filecheck::MatchedLines> hits;
};

/// Cuts the checks of the functions `units` out of `draft`, the regenerated
/// test, in order. A variable that another function's checks define is defined
/// at its first use instead.
Expected<std::vector<GeneratedChecksToInsert>>
cutExcerpts(const testfile::Document &draft, const engine::UnitSet &units,
            const engine::OriginOfGeneratedChecks &generation);

} // namespace recheck::edits
