// The edits that would pass FileCheck, but that only a person can say are
// right.
#pragma once

#include "../Plan.h"
#include "../align/Align.h"
#include "recheck/support/Diagnostic.h"

namespace recheck::edits::mending {

/// Fails if editing a block's checks as `steps` says could make them test
/// something else, or less.
Error refuseUnsafeAlignment(const OutputBetweenLabels &block,
                            ArrayRef<CheckWithOutputMatch> steps);

/// The part of `refuseUnsafeAlignment` that fails if a check is placed on a
/// line that only resembles its own.
Error refuseLookalikes(const OutputBetweenLabels &block,
                       ArrayRef<CheckWithOutputMatch> steps);

/// Whether the check of `step` still names the same function after its edit.
/// A check that names none does.
bool keepsFunctionName(const CheckWithOutputMatch &step,
                       const IndexedOutput &output);

/// Fails for the risks that only show once all checks of a call are written: a
/// hidden or violated `--implicit-check-not`, or a capture that has lost its
/// uses.
Error refuseUnsafePlan(const OutputBetweenLabels &whole,
                       const PlannedChecks &plan);

// Whether a line is the one that a check was written for. A check that may
// match anywhere has nothing but its text to show that, and when its line is
// gone, some other line is usually a little like it.

/// The lines of output that an edited check could take: those between the
/// matches of its neighbours that no check matches.
struct LinesBetweenNeighbourChecks {
  /// How many lines of output between the neighbouring checks no check matches.
  size_t freeLines = 0;
  /// Whether one of the unchecked lines between the neighbouring checks has
  /// `word`.
  function_ref<bool(StringRef word)> hasWord;
};

/// Whether the line that an edited check now matches is surely the one that it
/// was written for. `query` must be that of `step`.
bool isConvincing(const CheckWithOutputMatch &step,
                  const CheckWithVariableValues &query,
                  const LinesBetweenNeighbourChecks &room);

/// Whether `match` starts in the middle of a word, as `li` does in `slli`.
bool startsInsideWord(const CheckMatch &match, const IndexedOutput &output);

/// The part of the matched output that the old pattern had no token for.
std::string freshText(const CheckMatch &match, const IndexedOutput &output);

} // namespace recheck::edits::mending
