// Waiting for child processes, and for what they print.
#pragma once

#include "Descriptor.h"
#include "recheck/support/Pipeline.h"

#include <sys/types.h>
#include <vector>

namespace recheck::inline support {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Expected<Pipe> makePipe();

/// The processes of one pipeline. Whatever is left of it dies with the object.
class ProcessGroup {
public:
  ProcessGroup() = default;
  ProcessGroup(const ProcessGroup &) = delete;
  ~ProcessGroup();

  /// 0 while there is none.
  pid_t leader() const { return running.empty() ? 0 : running.front(); }
  size_t size() const { return running.size(); }
  void add(pid_t child) { running.push_back(child); }

  /// Collects those that have ended; true when all have.
  bool reap(std::vector<ExitStatus> &statuses);

private:
  std::vector<pid_t> running;
};

/// Reads the two streams until both end and the group has exited.
Expected<PipelineResult> collect(StringRef name, ProcessGroup &group,
                                 const Descriptor &output,
                                 const Descriptor &errors,
                                 const ProcessOptions &options);

} // namespace recheck::inline support
