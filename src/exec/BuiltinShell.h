#pragma once

#include "recheck/exec/Runner.h"

#include <string>
#include <vector>

namespace recheck::exec {

/// The line of a tool's messages that says what went wrong.
StringRef keyLine(StringRef messages);

/// The changes to our environment with which the test's commands start.
std::vector<std::string> environmentOf(const RunnerOptions &options,
                                       const Toolchain &toolchain);

/// Our own shell: a working folder, a `%t`, and what `cd` and `export` have
/// changed.
class BuiltinShell {
public:
  /// `source` is the path that `%s` stands for: the test itself, or a file with
  /// its text in a temporary stand-in for its folder.
  BuiltinShell(std::string folder, StringRef source, const lit::RunPlan &plan,
               const RunnerOptions &options, Toolchain &toolchain,
               Executor &executor);

  /// Runs a pipeline as lit would: a stage that fails is an error.
  Expected<PipelineResult> run(const lit::PipelineToRun &step);

  /// Runs `commands` as a pipeline, and leaves the exit statuses to the caller.
  Expected<PipelineResult>
  runUnjudged(ArrayRef<lit::Command> commands, unsigned line,
              function_ref<bool(StringRef)> onOutput = nullptr) const;

  /// Runs a shell builtin such as `cd` or `export`. False if `command` is none.
  Expected<bool> runBuiltin(const lit::Command &command);

  /// The first thing that has happened on which lit's shell and bash may
  /// disagree, such as a `mkdir` of a folder that exists. With
  /// `ErrorCode::Unsupported` they do disagree.
  const std::optional<Diagnostic> &doubt() const { return firstDoubt; }

  /// Whether a `cd` has led out of the private folder.
  bool isOutsideScratch() const;

  /// Reads the file that a word of a command names.
  Expected<std::string> read(StringRef word) const;

  std::string fillPaths(StringRef word) const;

private:
  /// The commands as a user could type them.
  std::string describe(ArrayRef<lit::Command> commands) const;
  std::string pathOf(StringRef word) const;
  std::vector<std::string> expand(StringRef word) const;

  Expected<ProgramToStart> bind(const lit::Command &command) const;
  Expected<PipelineResult> runAndJudge(const lit::PipelineToRun &step);
  Diagnostic describeFailure(const lit::Command &failed, ExitStatus status,
                             const lit::PipelineToRun &step,
                             const PipelineResult &result) const;
  void addDoubt(const lit::PipelineToRun &step, StringRef what,
                const lit::Command &command);
  Error requireTargets(ArrayRef<lit::Command> commands,
                       const PipelineResult &result) const;

  std::string folder;
  std::string temporary;
  /// The stack of folders that `popd` returns to.
  std::vector<std::string> earlierFolders;
  std::vector<std::string> environment;
  std::optional<Diagnostic> firstDoubt;
  StringRef source;
  const lit::RunPlan &plan;
  const RunnerOptions &options;
  Toolchain &toolchain;
  Executor &executor;
};

} // namespace recheck::exec
