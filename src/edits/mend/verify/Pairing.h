// Which diagnostic of a RUN line each unmet expectation was written for.
#pragma once

#include "Verdict.h"

#include <map>

namespace recheck::edits::verifying {

/// What an `expected-*` comment says, or would have to say.
struct ExpectedDiagnosticFields {
  std::string severity;
  std::string text;
  bool isRegex = false;
  /// Set if the expectation must point to another line than it does.
  std::optional<DiagnosticSourceLine> target;
  /// Set if the expectation needs another count than it has.
  std::optional<unsigned> count;

  auto operator<=>(const ExpectedDiagnosticFields &) const = default;
};

/// What one `expected-*` comment must become to satisfy one RUN line.
struct ExpectedCommentReplacement {
  /// The expectations to write instead; empty if the expected diagnostics are
  /// gone.
  std::vector<ExpectedDiagnosticFields> wordings;
  /// The emitted diagnostics' messages that the new `expected-*` comments must
  /// match.
  std::vector<std::string> messages;
  /// Why only `--force` may make this change; empty for a safe edit.
  std::string doubt;
};

struct ExpectationEditsOfRunLine {
  /// What must replace each unmet expectation, by the expectation's index.
  std::map<size_t, ExpectedCommentReplacement> replacements;
  /// The diagnostics that no expectation was written for.
  std::vector<EmittedDiagnostic> additions;
};

/// Finds how the `expected-*` comments of the test `text` must change for one
/// RUN line. Fails if an unmet expectation is not among `expectations`, as when
/// a header has it.
Expected<ExpectationEditsOfRunLine>
findNeeds(const DiagnosticsOfVerifyRun &verdict,
          ArrayRef<VerifyExpectation> expectations, StringRef text);

} // namespace recheck::edits::verifying
