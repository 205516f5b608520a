// What `--adopt` does with each hand-written check: keep it, or remove it.
#pragma once

#include "OldChecks.h"

#include <set>

namespace recheck::edits {

struct FateOfOldCheck {
  enum class Type {
    /// The check is removed, since the new checks say all that it says.
    Implied,
    /// The check is removed, and a warning quotes it.
    Dropped,
    /// The check should stay, but FileCheck could not reach it from any place,
    /// so it is removed.
    Displaced,
    Kept,
  };

  const testfile::Check *check;
  Type type;
  /// For a kept check: the number of the line that it goes above, perhaps its
  /// own.
  unsigned place = 0;
  /// The check is kept, but is weaker than it was, as when a `-NEXT` becomes a
  /// plain check.
  bool isWeakened = false;
  /// A `-NOT` that guarded the output on both sides of a function would now
  /// stop at that function's label, so a copy goes above each of these lines
  /// too.
  std::set<unsigned> placesOfCopies = {};
  /// A `-NOT` would guard less output than before, since its copies would be
  /// too many or have no place.
  bool losesReach = false;
};

/// A line number that stands for the place below the last line of a section.
inline constexpr unsigned endOfSection = -1U;

/// Decides whether to keep or remove each of `checks`: the checks of
/// `observed.document` that are being adopted, in order. `section` is the
/// source without them, and `draft` is that source with generated checks.
Expected<std::vector<FateOfOldCheck>> decideDispositions(
    ArrayRef<const testfile::Check *> checks,
    const engine::TestSection &section, const testfile::Document &draft,
    const OldMatchesByCall &traces, const engine::TestWithOutputs &observed);

} // namespace recheck::edits
