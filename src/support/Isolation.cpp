#include "recheck/support/Isolation.h"

#include "Children.h"
#include "Spawn.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <unistd.h>

namespace recheck::inline support {

Expected<PipelineResult> runIsolated(StringRef name,
                                     function_ref<std::string()> task,
                                     std::chrono::seconds timeout) {
  Expected<Pipe> output = makePipe();
  if (!output)
    return output.takeError();
  Expected<Pipe> errors = makePipe();
  if (!errors)
    return errors.takeError();
  std::unique_ptr<ProcessGroup> group;
  if (Error error = ProcessGroup::create().moveInto(group))
    return error;
  // Create `errs()` before the fork. If another thread were just creating it,
  // the child would wait for that thread for ever.
  std::ignore = llvm::errs();
  // Flush first, or the child could write our buffered output into its result:
  // under ThreadSanitizer, even `_exit` flushes.
  std::fflush(stdout);

  pid_t child = fork();
  if (child < 0)
    return makeError(ErrorCode::System, unplaced, "cannot start '{}': {}", name,
                     llvm::errnoAsErrorCode().message());
  // Both parent and child set the group, since either may need it first.
  setpgid(child, group->id());
  if (child == 0) {
    dup2(output->writer.get(), STDOUT_FILENO);
    dup2(errors->writer.get(), STDERR_FILENO);
    // Close the inherited pipes, whose end the parent's other threads wait for.
    for (int descriptor : openDescriptorsFrom(STDERR_FILENO + 1))
      close(descriptor);
    llvm::raw_fd_ostream(STDOUT_FILENO, /*shouldClose=*/false) << task();
    _exit(0);
  }

  group->add(child);
  output->writer = Descriptor();
  errors->writer = Descriptor();
  return collect(name, *group, output->reader, errors->reader,
                 {.timeout = timeout});
}

} // namespace recheck::inline support
