// Merges the edits that each FileCheck call needs into one set of edits to the
// test.
#pragma once

#include "../Plan.h"

namespace recheck::edits::mending {

struct PlannedChecksOfFileCheckCall {
  const TokenizedCheckList *checkList = nullptr;
  /// What the call's checks must become; unset if the call passes as it is.
  std::optional<PlannedChecks> plan;
};

/// A check that is not in the old test at that place.
struct NewCheck {
  StringRef prefix;
  DirectiveText wording;
  /// The check line of the old test whose layout the new check copies.
  unsigned model = 0;
  /// The old line that the check comes from, and that its `@LINE` counts from;
  /// 0 if none.
  unsigned origin = 0;
};

/// The edits to a test, keyed by the line of the old test, from 1.
struct LineChanges {
  /// The checks that replace each changed line's check: none, one, or one for
  /// each of several prefixes.
  std::map<unsigned, std::vector<NewCheck>> replaced;
  /// The new checks to insert below each line.
  std::map<unsigned, std::vector<NewCheck>> added;
  /// Set if FileCheck calls that share a check need different edits to it, and
  /// have no separate prefixes. One of the edits is then tried for all; this is
  /// the error to report if that fails.
  std::optional<Diagnostic> conflict;
};

Expected<LineChanges> combine(ArrayRef<PlannedChecksOfFileCheckCall> calls);

} // namespace recheck::edits::mending
