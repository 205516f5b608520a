#pragma once

#include "recheck/exec/Runner.h"

#include <string>
#include <vector>

namespace recheck::exec {

/// The shell that one chain of dependent steps runs in: a working folder, a
/// `%t`, and what `cd` and `export` have changed.
class Workspace {
public:
  /// `source` is what `%s` stands for: the test, or a copy of its stand-in.
  Workspace(std::string folder, StringRef source, const RunnerOptions &options,
            Toolchain &toolchain, Executor &executor);

  /// Runs a pipeline as lit would: a stage that fails is an error.
  Expected<PipelineResult> run(const lit::Step &step);

  /// Like `cd`.
  void enter(StringRef other) { folder = other; }

  /// Leaves the exit statuses to the caller. `isRepeat` says that the same
  /// commands have run before.
  Expected<PipelineResult>
  runUnjudged(ArrayRef<lit::Command> commands, unsigned line,
              function_ref<bool(StringRef)> onOutput = nullptr,
              bool isRepeat = false) const;

  const std::string &temporaryPath() const { return temporary; }

  /// Whether a `cd` has led out of the private folder.
  bool isOutsideScratch() const;

  /// Reads the file that a word of a command names.
  Expected<std::string> read(StringRef word) const;

private:
  /// The commands as a user could type them.
  std::string describe(ArrayRef<lit::Command> commands) const;
  std::string fillPaths(StringRef word) const;
  std::string pathOf(StringRef word) const;
  std::vector<std::string> expand(StringRef word) const;

  Expected<Process> bind(const lit::Command &command) const;
  /// False if `command` is not one of the shell's own.
  Expected<bool> runBuiltin(const lit::Command &command);
  Error requireTargets(ArrayRef<lit::Command> commands,
                       const PipelineResult &result) const;

  std::string folder;
  std::string temporary;
  /// What `pushd` has left.
  std::vector<std::string> earlierFolders;
  std::vector<std::string> environment;
  StringRef source;
  const RunnerOptions &options;
  Toolchain &toolchain;
  Executor &executor;
};

} // namespace recheck::exec
