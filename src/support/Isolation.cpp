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
  // If another thread were just creating the stream, the copy would wait for
  // it for ever.
  std::ignore = llvm::errs();
  // Else the copy could write what is pending into its result: under
  // ThreadSanitizer, even `_exit` flushes.
  std::fflush(stdout);

  pid_t child = fork();
  if (child < 0)
    return makeError(ErrorCode::System, unplaced, "cannot start '{}': {}", name,
                     llvm::errnoAsErrorCode().message());
  // Both sides do this, since either may be the first to need it.
  setpgid(child, group->id());
  if (child == 0) {
    dup2(output->writer.get(), STDOUT_FILENO);
    dup2(errors->writer.get(), STDERR_FILENO);
    // Other threads wait for the ends of their pipes.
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
