// Waiting for child processes, and for what they print.
#pragma once

#include "Descriptor.h"
#include "recheck/support/Pipeline.h"

#include <memory>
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
  /// `dependencies`, if there is one, gets the files that the group has used.
  static Expected<std::unique_ptr<ProcessGroup>>
  create(FileDependencies *dependencies = nullptr);
  ProcessGroup(const ProcessGroup &) = delete;
  ~ProcessGroup();

  /// A child must join this group before it runs its program.
  pid_t id() const { return primary; }
  size_t size() const { return running.size(); }
  void add(pid_t child) { running.push_back(child); }

  /// Collects the statuses of the children that have ended; true when all have.
  bool reap(std::vector<ExitStatus> &statuses);

private:
  ProcessGroup(pid_t primary, Pipe lifeline, FileDependencies *dependencies)
      : primary(primary), dependencies(dependencies),
        lifeline(std::move(lifeline)) {}

  pid_t primary;
  FileDependencies *dependencies;
  std::vector<pid_t> running;
  /// A pipe that ties the group's life to ours. We hold both ends. When they
  /// close, the group is killed.
  Pipe lifeline;
};

/// Reads the two streams until both end and the group has exited.
Expected<PipelineResult> collect(StringRef name, ProcessGroup &group,
                                 const Descriptor &output,
                                 const Descriptor &errors,
                                 const ProcessOptions &options);

} // namespace recheck::inline support
