#pragma once

#include "recheck/lit/Runner.h"

#include <string>
#include <vector>

namespace recheck::lit {

/// The shell that one chain of dependent steps runs in: a working folder, a
/// `%t`, and what `cd` and `export` have changed.
class Workspace {
public:
  /// `source` is what `%s` stands for: the test, or a copy of its stand-in.
  Workspace(std::string folder, StringRef source, const RunnerOptions &options,
            Toolchain &toolchain);

  /// Runs a pipeline as lit would: a stage that fails is an error.
  Expected<PipelineResult> run(ArrayRef<Command> commands);

  /// Leaves the exit statuses to the caller.
  Expected<PipelineResult>
  runUnjudged(ArrayRef<Command> commands,
              function_ref<bool(StringRef)> onOutput = nullptr) const;

  /// Reads the file that a word of a command names.
  Expected<std::string> read(StringRef word) const;

  /// The commands as a user could type them.
  std::string commandLine(ArrayRef<Command> commands) const;

private:
  std::string fillPaths(StringRef word) const;
  std::string pathOf(StringRef word) const;
  std::vector<std::string> expand(StringRef word) const;
  void remapSource(std::vector<std::string> &arguments) const;
  Expected<Process> bind(const Command &command) const;
  bool runBuiltin(const Command &command);

  std::string folder;
  std::string temporary;
  std::vector<std::string> environment;
  StringRef source;
  const RunnerOptions &options;
  Toolchain &toolchain;
};

} // namespace recheck::lit
