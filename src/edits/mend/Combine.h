// Makes one test out of the plans of its FileCheck calls.
#pragma once

#include "Plan.h"

namespace recheck::edits::mending {

struct CallPlan {
  const CheckList *checkList = nullptr;
  /// Nothing if the call passes as it is.
  std::optional<Plan> plan;
};

/// A check that is not in the old test at that place.
struct NewCheck {
  StringRef prefix;
  Wording wording;
  /// The check line of the old test whose layout it takes.
  unsigned model = 0;
  /// The line that it comes from, and that its `@LINE` counts from; 0 if none.
  unsigned origin = 0;
};

/// By line of the old test, counting from 1.
struct Changes {
  /// What stands in place of the line's check: nothing, one, or one for each of
  /// several prefixes.
  std::map<unsigned, std::vector<NewCheck>> replaced;
  /// What comes after the line.
  std::map<unsigned, std::vector<NewCheck>> added;
  /// Set if calls that share a line disagree, and have no prefixes to split it
  /// under. One of their edits is tried for all; this is the error if it fails.
  std::optional<Diagnostic> conflict;
};

Expected<Changes> combine(ArrayRef<CallPlan> calls);

} // namespace recheck::edits::mending
