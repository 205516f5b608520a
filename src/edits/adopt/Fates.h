// What becomes of each hand-written check.
#pragma once

#include "OldChecks.h"

#include <set>

namespace recheck::edits {

struct Fate {
  enum class Type {
    /// The new checks say all that it says.
    Implied,
    /// It goes, and is quoted.
    Dropped,
    /// It would stay, but FileCheck could not reach it from any place.
    Displaced,
    Kept,
  };

  const testfile::Check *check;
  Type type;
  /// If it is kept: the number of the line that it goes above, perhaps its own.
  unsigned place = 0;
  /// It is kept, but says less than it did.
  bool isWeakened = false;
  /// A `-NOT` that guarded the output on both sides of a function would now
  /// stop at that function's label, so a copy goes above each of these lines
  /// too.
  std::set<unsigned> placesOfCopies = {};
  /// Such a `-NOT` would need too many copies, or one that has no place.
  bool losesReach = false;
};

/// The last line of a section counts as followed by one with this number.
inline constexpr unsigned endOfSection = -1U;

/// `checks` are those of `observed.document` that are being adopted, in order.
/// `section` has none of them any more, and `draft` was made from it.
Expected<std::vector<Fate>>
decideFates(ArrayRef<const testfile::Check *> checks,
            const engine::Section &section, const testfile::Document &draft,
            const Traces &traces, const engine::Observed &observed);

} // namespace recheck::edits
