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

/// The processes of one pipeline. Whatever is left of it dies with the object,
/// or with us if we are killed.
class ProcessGroup {
public:
  /// `footprint`, if there is one, gets the files that the group has used.
  explicit ProcessGroup(Footprint *footprint = nullptr)
      : footprint(footprint) {}
  ProcessGroup(const ProcessGroup &) = delete;
  ~ProcessGroup();

  /// 0 while there is none.
  pid_t leader() const { return running.empty() ? 0 : running.front(); }
  size_t size() const { return running.size(); }
  void add(pid_t child);

  /// Collects those that have ended; true when all have.
  bool reap(std::vector<ExitStatus> &statuses);

private:
  Footprint *footprint;
  pid_t id = 0;
  std::vector<pid_t> running;
  /// We hold both ends. When one closes, the kernel kills the group.
  Pipe lifeline;
};

/// Reads the two streams until both end and the group has exited.
Expected<PipelineResult> collect(StringRef name, ProcessGroup &group,
                                 const Descriptor &output,
                                 const Descriptor &errors,
                                 const ProcessOptions &options);

} // namespace recheck::inline support
