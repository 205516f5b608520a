// Spares the baseline's compilers a second run of the same text. Their outputs
// are kept in memory while a test is handled, and in the cache between calls.
#pragma once

#include "recheck/exec/Runner.h"
#include "recheck/support/CacheStore.h"

namespace recheck::exec {

/// Keeps what the baseline's tools printed for one test, so that the same text
/// is not compiled twice.
class SavedBaselineOutputs {
public:
  struct Cache {
    CacheStore &entries;
    /// The files that the baseline's tools use. The `Executor` that starts
    /// those tools must record them here.
    FileDependencies &files;
    /// The files that were read to find the tools.
    const FileDependencies &ofTools;
    /// A hash of the settings under which the test runs.
    std::string settingsDigest;
  };

  explicit SavedBaselineOutputs(std::optional<Cache> cache)
      : cache(std::move(cache)) {}

  using Starter =
      std::function<Expected<std::shared_ptr<Runner>>(lit::RunPlan)>;

  /// Gives a runner that already has the output of each FileCheck call. It
  /// comes from `start` only if no earlier run has left those outputs.
  Expected<std::shared_ptr<Runner>> recallOrStart(lit::RunPlan plan,
                                                  const RunnerOptions &options,
                                                  WorkerPool &pool,
                                                  const Starter &start);

private:
  std::optional<Cache> cache;
  /// The runners so far, keyed by a hash of the test's text and the commands.
  std::map<std::string, std::shared_ptr<Runner>> runners;
};

} // namespace recheck::exec
