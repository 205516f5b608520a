#include "recheck/support/Process.h"

#include "Children.h"
#include "Spawn.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Interrupt.h"

#include "llvm/Support/Program.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>
#include <utility>

namespace recheck::inline support {

std::vector<std::string> ownEnvironment() {
  std::vector<char *> variables = environmentWith({});
  return {variables.begin(), variables.end() - 1};
}

bool ExitStatus::wasKilled() const { return signal == SIGKILL; }

bool ExitStatus::hitClosedPipe() const { return signal == SIGPIPE; }

std::string ExitStatus::describe() const {
  if (signal != 0)
    return fmt::format("crashed ({})", strsignal(signal));
  return fmt::format("exited with status {}", code);
}

Expected<PipelineResult> runPipeline(ArrayRef<ProgramToStart> stages,
                                     const ProcessOptions &options,
                                     ArrayRef<const WarmProgram *> warm) {
  Expected<Pipe> errors = makePipe();
  if (!errors)
    return errors.takeError();
  std::unique_ptr<ProcessGroup> group;
  if (Error error = ProcessGroup::create(options.dependencies).moveInto(group))
    return error;
  Descriptor flow(open("/dev/null", O_RDONLY | O_CLOEXEC));
  std::string name;
  for (auto [index, stage] : llvm::enumerate(stages)) {
    Expected<Pipe> next = makePipe();
    if (!next)
      return next.takeError();
    std::array standard{flow.get(), next->writer.get(), errors->writer.get()};
    SpawnOptions start{.descriptors = standard,
                       .folder = options.folder,
                       .group = group->id(),
                       .dependencies = options.dependencies};
    std::optional<pid_t> child;
    if (index < warm.size() && warm[index] != nullptr)
      child = warm[index]->fork(stage, start);
    Expected<pid_t> started = child ? *child : spawn(stage, start);
    if (!started)
      return started.takeError();
    group->add(*started);
    flow = std::move(next->reader);
    name += (name.empty() ? "" : " | ") + stage.arguments.front();
  }
  errors->writer = Descriptor();

  return collect(name, *group, flow, errors->reader, options);
}

Error runOnTerminal(const ProgramToStart &process) {
  std::vector<StringRef> arguments(process.arguments.begin(),
                                   process.arguments.end());
  std::vector<char *> variables = environmentWith(process.environment);
  std::vector<StringRef> environment(variables.begin(), variables.end() - 1);
  std::string failure;
  // Unblock the interrupt signals while the process runs, or it would inherit
  // them blocked.
  releaseInterrupts();
  llvm::sys::ExecuteAndWait(process.program, arguments, environment, {}, 0, 0,
                            &failure);
  holdInterrupts();
  if (!failure.empty())
    return makeError(ErrorCode::System, unplaced, "'{}' failed: {}",
                     process.arguments.front(), failure);
  return Error::success();
}

} // namespace recheck::inline support
