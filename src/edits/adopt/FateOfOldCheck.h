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
  /// If it is kept: the number of the line that it goes above, perhaps its own.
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

/// The last line of a section counts as followed by one with this number.
inline constexpr unsigned endOfSection = -1U;

/// `checks` are those of `observed.document` that are being adopted, in order.
/// `section` has none of them any more, and `draft` was made from it.
Expected<std::vector<FateOfOldCheck>> decideDispositions(
    ArrayRef<const testfile::Check *> checks,
    const engine::TestSection &section, const testfile::Document &draft,
    const OldMatchesByCall &traces, const engine::TestWithOutputs &observed);

} // namespace recheck::edits
