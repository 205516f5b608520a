// What the user sees of a batch: progress, messages, listings and a summary.
#pragma once

#include "recheck/batch/Batch.h"
#include "recheck/report/Collector.h"
#include "recheck/report/Progress.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::report {

struct ReporterOptions {
  enum class Mode { Write, Check, Diff };

  Mode mode = Mode::Write;
  /// Print warnings and errors, but no notes.
  bool quiet = false;
  /// Show progress, and end with totals.
  bool summarizes = true;
  /// Report how the checked code has changed, by comparing the old checks with
  /// the new. That makes no sense if only the checks were corrected, as by
  /// `lint --fix`.
  bool comparesCode = true;
  /// Show progress even if `summarizes` is false.
  bool showsProgress = false;
  ColorChoice color = ColorChoice::Auto;
  /// `-` is the standard output.
  std::string jsonPath;
  std::string htmlPath;
};

class Reporter final : public batch::BatchObserver {
public:
  explicit Reporter(const ReporterOptions &options)
      : console(options.color), options(options),
        collector(options.jsonPath, options.htmlPath) {}

  /// Fails if a report file cannot be written. Call this before a long run.
  Error checkOutputs() const;

  void start(ArrayRef<batch::FoundTest> tests,
             batch::PassedOverCounts passedOver = {});
  void finished(const batch::FoundTest &test, const batch::TestResult &result,
                const batch::ProposedTestChange *change,
                std::string *cachedRecord) override;
  std::optional<batch::TestResult> recall(const batch::FoundTest &test,
                                          StringRef cachedRecord) override;
  void deliver(const batch::TestResult &result) override;

  /// Writes the listing, the files and the summary.
  Error finish(std::optional<batch::Shard> shard, bool complete);

  /// The tests that would change, sorted once `finish` has been called.
  ArrayRef<std::string> staleTests() const { return stale; }
  /// The messages that a git hook prints even when it is quiet: why it stops
  /// the commit, and which tests it could not check.
  std::string describeForHook() const;

  bool hasChangedTests() const {
    return collector.summary.count(TestOutcome::Changed) != 0;
  }

  Console console;

private:
  /// Which details of a change this run reports, such as diffs. A cached result
  /// must have them.
  std::string needs() const;
  /// Counts a test in the report. `entry` is its name or diff for `--check` or
  /// `--diff`.
  void add(const batch::FoundTest &test, const TestRecord &record,
           std::string entry);

  ReporterOptions options;
  TestRecordCollector collector;
  std::optional<ProgressDisplay> progress;
  size_t testCount = 0;

  std::mutex mutex;
  /// What `--check` or `--diff` prints: the names of the stale tests, or their
  /// diffs.
  SortedTextBuffer listing;
  std::vector<std::string> stale;
  llvm::StringSet<> told;
};

} // namespace recheck::report
