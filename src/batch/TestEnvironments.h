// The environments of one test in a batch: one with today's tools, and with
// `--baseline` one with those from before the user's change.
#pragma once

#include "recheck/batch/ResultCache.h"

namespace recheck::batch {

class CurrentAndBaselineEnvironments {
public:
  /// Sets up the environments from `plain`, which has today's tools. If
  /// `dependencies` is set, it gets the files that the test uses. `cache` may
  /// be null.
  CurrentAndBaselineEnvironments(const engine::TestEnvironment &plain,
                                 FileDependencies *dependencies,
                                 ResultCache *cache, bool usesBaselineTools);
  CurrentAndBaselineEnvironments(const CurrentAndBaselineEnvironments &) =
      delete;

  /// The environment in which the test is edited and the result verified.
  const engine::TestEnvironment &forEdit() const {
    return usesBaselineTools ? *baseline : *today;
  }

  /// Once the test is done, adds what the baseline's tools have read to the
  /// test's own dependencies.
  void addBaselineFiles() const;

private:
  FileDependencies *dependencies;
  bool usesBaselineTools;
  std::optional<exec::FileWatchingExecutor> watching;
  std::optional<engine::TestEnvironment> today;

  /// The files that the baseline's tools use. They are recorded apart from the
  /// other dependencies, so that the baseline's cached outputs stay valid when
  /// today's tools are rebuilt.
  std::optional<FileDependencies> baselineFiles;
  std::optional<exec::FileWatchingExecutor> watchingBaseline;
  std::optional<engine::TestEnvironment> baseline;
  std::optional<exec::SavedBaselineOutputs> savedOutputs;
};

} // namespace recheck::batch
