// Starts the commands of a batch by forking tools that wait before `main`.
#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/support/WarmProgram.h"

#include <atomic>
#include <map>

namespace recheck::exec {

/// A tool that cannot be warmed, or not any more, starts cold. All that it has
/// warmed end with it.
class WarmExecutor final : public ProcessExecutor {
public:
  /// Warming costs a start, so a tool first runs `coldStarts` times without.
  explicit WarmExecutor(unsigned coldStarts) : coldStarts(coldStarts) {}

  Expected<PipelineResult> run(const Job &job) override;

  /// A line for each tool, on how it was started.
  std::vector<std::string> describe();

private:
  struct Tool {
    std::mutex mutex;
    unsigned starts = 0;
    std::unique_ptr<WarmProgram> program;
    /// Empty while it may be warm.
    std::string whyCold;
  };

  /// Null for a cold start.
  const WarmProgram *warmed(const Process &process, const Footprint *footprint);

  unsigned coldStarts;
  std::mutex mutex;
  /// By all that a constructor could read: the path, the name, the environment.
  std::map<std::vector<std::string>, Tool> tools;
  std::atomic<unsigned> waiting = 0;
};

} // namespace recheck::exec
