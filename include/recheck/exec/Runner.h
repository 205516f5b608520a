// Runs the RUN lines of one text of a test, and keeps what each FileCheck call
// would read. A test is *plain* if recheck's built-in shell supports all its
// RUN lines.
//
// There are three ways, and the first that applies is taken:
//
// - If the test is plain and no RUN line can affect another, they run side by
//   side in our own shell, and only when their output is asked for.
// - If it is plain, they all run in our own shell, in lit's order.
// - Otherwise the project's lit runs it, with a recorder in FileCheck's place.
//   So it does if our shell met something on which the shells could disagree.
#pragma once

#include "recheck/exec/ShellOptions.h"
#include "recheck/exec/Toolchain.h"
#include "recheck/lit/RunPlan.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/WorkerPool.h"

#include <chrono>
#include <memory>
#include <optional>

namespace recheck::exec {

/// The output of the commands that feed one FileCheck call.
struct OutputForFileCheck {
  /// What FileCheck would read.
  std::string text;
  /// What went to standard error and not to FileCheck.
  std::string errors;
  /// Why the commands failed; empty if they did not. `ErrorCode::Skipped` says
  /// that the RUN line succeeds without reaching the call.
  Diagnostics failure;
  /// The contents of the call's check file at the time of the call. Not filled
  /// in if the check file is the test itself.
  std::string checks;
  /// The real FileCheck has run, and has passed.
  bool hasPassed = false;
};

/// What lit must be told in order to read a test as we do.
struct ExtraLitSettings {
  lit::SubstitutionList substitutions;
  std::vector<std::string> features;
};

/// Which text of a test a `Runner` runs, and how.
struct RunnerOptions {
  /// The test's absolute path, with no link in its folders.
  std::string path;
  std::string text;
  /// False if the file has another text or does not exist. `text` is then run
  /// in a mirror of the folder.
  bool isOnDisk = true;
  /// Tells repeated runs of a test apart, to expose output that varies. Runs
  /// with different numbers get paths of different lengths, and consecutive
  /// numbers get different dates. Unless the number is 0, each tool starts as a
  /// new process, and not as a fork of an already loaded one.
  unsigned variant = 0;
  std::chrono::seconds timeout = defaultTimeout;
  /// A compiler that lacks the target it is given fails, even if it only warns.
  bool needsTargets = false;
  ShellOptions shell;
};

/// The folders that one runner has made, and that its output may mention.
struct ScratchFoldersOfRunner {
  /// The scratch folders. The name of each ends in `-` and a random word.
  std::vector<std::string> roots;
  /// The scratch folders, and the working folders and lit's `Output` folders in
  /// them.
  std::vector<std::string> all;
};

/// Runs the RUN lines of one version of a test. Its `%t` and working folder are
/// private, and last as long as the runner.
class Runner {
public:
  /// Creates the runner for a test. `additions` is called only if lit is to run
  /// the test. Fails if that is needed but there is no lit, or if lit does not
  /// run the test here.
  static Expected<std::shared_ptr<Runner>>
  start(lit::RunPlan plan, RunnerOptions options,
        function_ref<Expected<ExtraLitSettings>()> additions,
        Toolchain &toolchain, Executor &executor, WorkerPool &pool);
  virtual ~Runner() = default;

  /// The test's commands and FileCheck calls. If lit has run the test, the
  /// calls are those that the recorder saw.
  virtual const lit::RunPlan &plan() const = 0;

  /// The outputs of `calls`, which belong to the plan, in their order. An
  /// output is kept, so asking again is free.
  virtual std::vector<const OutputForFileCheck *>
  run(ArrayRef<const lit::CheckCall *> calls) = 0;

  /// The outputs of all calls of the plan.
  std::vector<const OutputForFileCheck *> runAll() {
    return run(llvm::to_vector(llvm::make_pointer_range(plan().calls)));
  }

  /// What FileCheck would read in `call`; null if its RUN line has not run yet.
  virtual const OutputForFileCheck *
  outputOf(const lit::CheckCall &call) const = 0;

  /// Runs the RUN lines that call no FileCheck, and says which of them fail.
  virtual Diagnostics runOtherLines() = 0;

  /// Whether no RUN line can affect another.
  virtual bool hasIndependentLines() const = 0;

  /// Whether lit passes the whole test. Nothing unless lit has run it.
  virtual std::optional<bool> verdictOfLit() const = 0;

  /// Runs extra `commands` in the working folder, and with the `%t`, of the RUN
  /// line that has the FileCheck call `after`. Exit statuses are left to the
  /// caller. Safe to call from several threads.
  virtual Expected<PipelineResult>
  runBeside(const lit::CheckCall &after, ArrayRef<lit::Command> commands,
            function_ref<bool(StringRef)> onOutput = nullptr) = 0;

  /// Saves `contents` in a private file named like the test; gives its path.
  virtual Expected<std::string> saveScratchFile(StringRef contents) = 0;

  virtual const RunnerOptions &options() const = 0;
  /// The path that `%s` stands for.
  virtual const std::string &sourcePath() const = 0;
  virtual ScratchFoldersOfRunner privateFolders() const = 0;
  virtual WorkerPool &workers() const = 0;
};

/// Has lit run a test of a suite as it is on disk, in lit's own execution
/// folder and with lit's own `%t`.
Expected<bool> passesInRealFolder(const lit::RunPlan &plan,
                                  const RunnerOptions &options,
                                  const ExtraLitSettings &additions,
                                  Toolchain &toolchain);

} // namespace recheck::exec
