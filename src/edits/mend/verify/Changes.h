// Merges the edits to `expected-*` comments that each `-verify` RUN line needs
// into edits that satisfy all RUN lines.
#pragma once

#include "Pairing.h"

#include <set>

namespace recheck::edits::verifying {

/// An expectation that is to be written.
struct ExpectationToWrite {
  std::string prefix;
  ExpectedDiagnosticFields wording;
};

/// A new `expected-*` comment for a diagnostic that had none. It has a target
/// line and a count, unless it is `expected-no-diagnostics`.
struct NewExpectation {
  ExpectationToWrite expectation;
  /// The line of the test that the new comment goes on, or next to.
  unsigned anchor = 0;
};

/// A change that only `--force` makes, and why.
struct ExpectationChangeNeedingForce {
  unsigned line = 0;
  std::string description;

  auto operator<=>(const ExpectationChangeNeedingForce &) const = default;
};

struct ExpectationChanges {
  /// What takes the place of an expectation, by its index.
  std::map<size_t, std::vector<ExpectationToWrite>> replaced;
  std::vector<NewExpectation> added;
  std::set<ExpectationChangeNeedingForce> forced;
  /// Errors for the changes that cannot be written even with `--force`.
  Diagnostics obstacles;
};

/// Finds the edits to `expectations`, the `expected-*` comments of the test
/// `text`, that satisfy the verifiers of all RUN lines.
Expected<ExpectationChanges>
findChanges(ArrayRef<DiagnosticsOfVerifyRun> verdicts,
            ArrayRef<VerifyExpectation> expectations, StringRef text);

} // namespace recheck::edits::verifying
