// The second step: from what was observed to new checks. It starts no process
// and touches no file.
//
// The first draft has the scripts' bytes. Only if FileCheck fails it are others
// tried, with repairs. So a sound result never differs from the scripts', and
// repairs need no record in the test.
#pragma once

#include "recheck/engine/Draft.h"

namespace recheck::engine {

/// Changes the source or the prefixes before checks are drafted.
using Preparation = std::function<Error(const Observed &, DraftInput &)>;

using UnitSet = std::set<UnitId>;

struct Policy {
  /// In the order in which they apply.
  std::vector<Preparation> preparations;
  /// Picks the units whose checks may change, among those that have a slot.
  /// Unset for all.
  std::function<Expected<UnitSet>(const Observed &, const UnitSet &)> choose;
  /// With `choose`: takes the place of `Proposal::narrowedTo`.
  std::function<Expected<Proposal>(const Proposal &, const UnitSet &)> narrow;
  /// Propose no change if the test passes as it is.
  bool onlyFailing = false;
};

/// If no draft passes, this gives the first, which the gate will refuse.
Expected<Proposal> propose(const std::shared_ptr<const Observed> &observed,
                           const Policy &policy);

/// The units without a label, such as aliases, that define variables for
/// `units` in `draft`.
UnitSet unitsNeededBy(const UnitSet &units, const Document &draft);

enum class Quality { Fails, NeedsRepairs, Plain };

struct RatedDraft {
  Document document;
  Quality quality;
};

/// The draft that `propose` would pick, for a preparation that tries several
/// ways.
Expected<RatedDraft> chooseDraft(const Observed &observed,
                                 const Drafter &drafter);

/// Whether the gate would object to the functions that `draft` leaves
/// unchecked.
bool leavesGaps(const Observed &observed, const Drafter &drafter,
                const Document &draft);

} // namespace recheck::engine
