// The pipeline for one test.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/WorkerPool.h"
#include "recheck/update/Settings.h"

namespace recheck {

struct TestInput {
  /// As the user would name it.
  std::string path;
  /// Named by the user, as opposed to found in a folder.
  bool named = true;
  /// Text to take in place of the file's, which then need not exist.
  std::optional<std::string> contents;
};

/// One RUN line whose checks were generated.
struct RunSummary {
  unsigned line = 0;
  KindId kind = KindId::IR;
  std::string command;
  /// The triple or architecture, if the command or the source names one.
  std::string target;
  /// The `split-file` part; empty for the whole file.
  std::string part;
  std::vector<std::string> oldPrefixes;
  std::vector<std::string> newPrefixes;
};

struct TestResult {
  enum class Status {
    /// Not a test of ours; worth no word.
    Ignored,
    Skipped,
    Unchanged,
    /// `newText` differs. There may still be errors, about hand-written checks.
    Changed,
    Failed,
  };

  std::string path;
  Status status = Status::Failed;
  std::string skipReason;
  Diagnostics diagnostics;
  /// Set for a changed test only.
  std::string oldText;
  std::string newText;
  std::vector<RunSummary> runs;
  /// The paths of the compilers that ran.
  std::vector<std::string> compilers;
  /// With `logCommands`.
  std::vector<std::string> commands;

  bool hasErrors() const;
};

/// Works out a test's new text, and writes nothing.
TestResult regenerate(const TestInput &input, const UpdateOptions &options,
                      const Settings &settings, WorkerPool &pool);

/// Puts a changed test's new text on disk. On a fault, the result says so.
void save(TestResult &result);

} // namespace recheck
