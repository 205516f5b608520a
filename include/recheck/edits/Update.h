// Regenerating the checks of a test.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/edits/Neighbours.h"

namespace recheck::edits {

struct UpdateOptions {
  engine::CheckGenerationOptions request;
  /// Names or globs of the functions to update; empty for all.
  std::vector<std::string> functions;
  /// Update only the functions that have no checks.
  bool onlyNew = false;
  /// `--force`: replace hand-written checks by generated ones even if the
  /// output violates a `-NOT` among them. With `--mend`, allow adding and
  /// removing `expected-*` comments.
  bool force = false;
  bool mergePrefixes = false;
  /// The most prefixes that `--merge-prefixes` may put on a RUN line; 0 for the
  /// default.
  unsigned maxPrefixes = 0;
  bool splitPrefixes = false;
  bool onlyFailing = false;
  /// Caches the prefixes of nearby tests, for all tests that get these options.
  std::shared_ptr<NeighbouringTests> neighbours =
      std::make_shared<NeighbouringTests>();
};

/// Regenerates the test's checks. Also resolves the conflicts that git has left
/// in generated lines.
Expected<Proposal> update(const TestVersion &test, const UpdateOptions &options,
                          const TestEnvironment &env);

/// For `EditTask::explain`: if RUN lines share a prefix but disagree, gives
/// `failure` a hint of what `--split-prefixes` would add.
void adviseOnConflict(const Proposal &proposal, const UpdateOptions &options,
                      Diagnostic &failure);

} // namespace recheck::edits
