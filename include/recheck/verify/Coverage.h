// Compares what each RUN line checks before and after an update.
#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

struct CoverageQuestion {
  ArrayRef<Run> runs;
  const ExistingChecks &before;
  const ExistingChecks &after;
  /// Whether the test has a place for a function's checks.
  function_ref<bool(StringRef)> hasSlot;
  /// A gap is an error even if it is not new.
  bool demandAll = false;
  bool speaksAsScript = false;
  /// A RUN line that yields nothing is worth only a warning.
  bool toleratesEmpty = false;
};

/// Errors for checks that would be lost, warnings for gaps that were there.
Diagnostics compareCoverage(const CoverageQuestion &question);

} // namespace recheck
