// Saves the start-up time of tools such as llc: each is loaded once, stopped
// before `main`, and forked for every command.
#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/support/WarmProgram.h"

#include <atomic>
#include <map>

namespace recheck::exec {

/// Forks commands from warm tools, which are loaded once and wait before
/// `main`. A tool that cannot be kept warm starts cold. The warm processes end
/// with the executor.
class WarmExecutor final : public ProcessExecutor {
public:
  /// Keeping a tool loaded for forking (warm) has a cost of its own. So a tool
  /// first starts `coldStarts` times in the usual way, unless one test is known
  /// to start it several times.
  explicit WarmExecutor(unsigned coldStarts) : coldStarts(coldStarts) {}

  Expected<PipelineResult> run(const PipelineJob &job) override;

  /// A line for each tool, on how it was started.
  std::vector<std::string> describe();

private:
  struct Tool {
    std::mutex mutex;
    unsigned starts = 0;
    std::unique_ptr<WarmProgram> program;
    /// Why the tool cannot be kept warm; empty if it can.
    std::string whyCold;
  };

  /// The already loaded (warm) tool from which to fork `process`; null if
  /// `process` must be started in the usual way.
  const WarmProgram *warmed(const ProgramToStart &process,
                            const FileDependencies *dependencies);

  unsigned coldStarts;
  std::mutex mutex;
  /// Keyed by the tool's path, name and environment, since its static
  /// constructors could read any of those before `main`.
  std::map<std::vector<std::string>, Tool> tools;
  std::atomic<unsigned> waiting = 0;
};

} // namespace recheck::exec
