// Edits and verifies many tests in parallel.
#pragma once

#include "recheck/batch/Discovery.h"
#include "recheck/config/SettingsResolver.h"

namespace recheck::batch {

class ResultCache;

struct BatchOptions {
  /// How many tests run at once; 0 means one for each core.
  unsigned jobs = 0;
  /// The time limit for each command of a RUN line.
  std::chrono::seconds timeout = defaultTimeout;
  bool logsCommands = false;
  /// Remembers results between calls. Null if every test is to run.
  ResultCache *cache = nullptr;
  /// Whether new results are stored. If not, the cache is only read.
  bool fillsCache = true;
};

/// The change that is proposed for a test, and the tools and settings that the
/// test ran with.
struct ProposedTestChange {
  const edits::Proposal &proposal;
  const engine::TestEnvironment &env;
};

/// Receives the result of each test in a batch.
class BatchObserver {
public:
  virtual ~BatchObserver() = default;

  /// Called as soon as a test ends, on its thread. `change` is null unless the
  /// test has changed, or would, or holds changes back. If `cachedRecord` is
  /// set, the observer may put there what `recall` will need to report the test
  /// again.
  virtual void finished(const FoundTest &test, const TestResult &result,
                        const ProposedTestChange *change,
                        std::string *cachedRecord) = 0;

  /// Called instead of `finished` for a test whose result is in the cache.
  /// Gives nothing if the cached record lacks what this run needs, such as
  /// diffs.
  virtual std::optional<TestResult> recall(const FoundTest &test,
                                           StringRef cachedRecord) = 0;

  /// Hands over a result for printing. Called for one test at a time, in an
  /// order that is the same for any number of jobs.
  virtual void deliver(const TestResult &result) = 0;
};

enum class BatchExitStatus {
  Done = 0,
  /// There are changes that the user asked not to write.
  WorkLeft = 1,
  Failure = 2,
};

/// Asks lit about all `tests` at once, and drops those that their suite would
/// not find. Gives a note for each configuration that did not load.
Diagnostics consultLit(std::vector<FoundTest> &tests,
                       config::SettingsResolver &resolver);

/// Applies `task` to all `tests` in parallel. Starts the slow tests first;
/// quick ones keep their order. After an interrupt, the observer hears only of
/// the tests that were completed.
BatchExitStatus runTests(ArrayRef<FoundTest> tests,
                         const engine::EditTask &task,
                         const BatchOptions &schedule,
                         config::SettingsResolver &resolver,
                         const kinds::TestKindCatalog &catalog,
                         exec::Executor &executor, BatchObserver &observer);

} // namespace recheck::batch
