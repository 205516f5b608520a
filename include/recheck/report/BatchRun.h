// A whole run as the user sees it: the entry point for the command line.
#pragma once

#include "recheck/report/Console.h"
#include "recheck/update/Batch.h"

namespace recheck {

struct BatchOptions {
  enum class Mode { Write, Check, Diff };

  /// These four are as in `TestQuery`.
  std::vector<std::string> paths;
  std::vector<TestInput> inputs;
  std::string fromLit;
  std::optional<Shard> shard;

  /// 0 means one for each core.
  unsigned jobs = 0;
  Mode mode = Mode::Write;
  /// No progress, notes or summary.
  bool quiet = false;
  /// Show the commands that ran.
  bool verbose = false;
  ColorChoice color = ColorChoice::Auto;
  /// `-` is the standard output.
  std::string jsonPath;
  std::string htmlPath;
  /// The command that updates tests as this run would, ready for a shell. The
  /// paths are added to it.
  std::string mendCommand = "recheck";
};

/// Finds, updates and reports. Returns the exit status: 0 for done, 1 if
/// `Check` or `Diff` found work, 2 for any error.
int runBatch(const BatchOptions &batch, const UpdateOptions &options,
             const SettingsProvider &settingsFor,
             const ExcludePredicate &isExcluded = nullptr);

} // namespace recheck
