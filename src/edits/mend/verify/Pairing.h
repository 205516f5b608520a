// Which diagnostic of a RUN line each unmet expectation was written for.
#pragma once

#include "Verdict.h"

#include <map>

namespace recheck::edits::verifying {

/// What an expectation says, or would have to say.
struct ExpectationWording {
  std::string severity;
  std::string text;
  bool isRegex = false;
  /// Set if it must point somewhere else than it does.
  std::optional<SourceLine> target;
  /// Set if it needs another count than it has.
  std::optional<unsigned> count;

  auto operator<=>(const ExpectationWording &) const = default;
};

/// What one RUN line needs in place of one expectation.
struct NeededExpectation {
  /// Empty if its diagnostics are gone.
  std::vector<ExpectationWording> wordings;
  /// The messages that the wordings are for.
  std::vector<std::string> messages;
  /// Why only `--force` may write it; empty for a safe edit.
  std::string doubt;
};

struct ExpectationsRunLineNeeds {
  /// By the index of the expectation; only those that are unmet.
  std::map<size_t, NeededExpectation> replacements;
  /// The diagnostics that no expectation was written for.
  std::vector<EmittedDiagnostic> additions;
};

/// Fails if an unmet expectation is not among `expectations`, as when a header
/// has it. `text` is the test.
Expected<ExpectationsRunLineNeeds>
findNeeds(const VerifierReport &verdict,
          ArrayRef<VerifyExpectation> expectations, StringRef text);

} // namespace recheck::edits::verifying
