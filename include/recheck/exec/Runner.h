#pragma once

#include "recheck/exec/ShellOptions.h"
#include "recheck/exec/Toolchain.h"
#include "recheck/lit/Plan.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/WorkerPool.h"

#include <chrono>
#include <memory>
#include <optional>

namespace recheck::exec {

/// What a run's commands gave.
struct Output {
  /// What FileCheck would read.
  std::string text;
  /// What went to standard error and not to FileCheck.
  std::string errors;
  /// Why the commands failed; empty if they did not.
  Diagnostics failure;
  /// What FileCheck's check file holds by then, unless that is the test.
  std::string checks;
};

struct RunnerOptions {
  /// The test's absolute path.
  std::string path;
  /// Text to run in place of the file's own, which may then be absent. It lies
  /// in another folder, for `%S` too.
  std::optional<std::string> standIn;
  /// Stand-ins with different numbers get folders of different lengths, and
  /// neighbours get different dates. 0 leaves the date alone.
  unsigned variant = 0;
  std::chrono::seconds timeout = defaultTimeout;
  /// A compiler that lacks the target it is given fails, even if it only warns.
  bool needsTargets = false;
  ShellOptions shell;
};

/// The folders that one runner has made, and that its output may mention.
struct PrivateFolders {
  /// The name of each ends in `-` and a random word.
  std::vector<std::string> roots;
  /// Those, and the folders in them.
  std::vector<std::string> all;
};

/// Runs the commands of one test, with `%t` and the working folder in a private
/// place that lasts as long as the runner.
class Runner {
public:
  static Expected<std::unique_ptr<Runner>>
  create(const lit::Plan &plan, RunnerOptions options, Toolchain &toolchain,
         Executor &executor, WorkerPool &pool);
  virtual ~Runner() = default;

  /// The outputs of `calls`, which belong to the plan, in their order. Calls
  /// that share no step go in parallel, and identical ones once. An output is
  /// kept, so asking again is free.
  virtual std::vector<const Output *>
  run(ArrayRef<const lit::CheckCall *> calls) = 0;

  /// Runs other commands where those of `after` ran, with its `%t`. Exit
  /// statuses are left to the caller. Safe to call from several threads.
  virtual Expected<PipelineResult>
  runBeside(const lit::CheckCall &after, ArrayRef<lit::Command> commands,
            function_ref<bool(StringRef)> onOutput = nullptr) = 0;

  /// Saves `contents` in a private file named like the test; gives its path.
  virtual Expected<std::string> saveScratchFile(StringRef contents) = 0;

  /// The path that `%s` stands for.
  virtual const std::string &sourcePath() const = 0;

  virtual PrivateFolders privateFolders() const = 0;

  virtual WorkerPool &workers() const = 0;
};

} // namespace recheck::exec
