#include "recheck/support/Process.h"

#include "Children.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Interrupt.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Program.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>
#include <utility>

namespace recheck::inline support {
namespace {

std::vector<char *> environmentWith(ArrayRef<std::string> changes) {
  std::vector<char *> variables;
  for (char **variable = environ; *variable != nullptr; ++variable)
    variables.push_back(*variable);
  for (const std::string &change : changes) {
    StringRef name = StringRef(change).split('=').first;
    std::erase_if(variables, [&](StringRef variable) {
      return change == clearEnvironment || variable.split('=').first == name;
    });
    if (name.size() < change.size())
      variables.push_back(const_cast<char *>(change.c_str()));
  }
  variables.push_back(nullptr);
  return variables;
}

void addRedirect(posix_spawn_file_actions_t &actions,
                 const Redirect &redirect) {
  if (redirect.mode == Redirect::Mode::Duplicate) {
    int source = -1;
    StringRef(redirect.target).getAsInteger(10, source);
    posix_spawn_file_actions_adddup2(&actions, source, redirect.descriptor);
    return;
  }
  int flags = O_RDONLY;
  if (redirect.mode != Redirect::Mode::Read)
    flags = O_WRONLY | O_CREAT |
            (redirect.mode == Redirect::Mode::Append ? O_APPEND : O_TRUNC);
  posix_spawn_file_actions_addopen(&actions, redirect.descriptor,
                                   redirect.target.c_str(), flags, 0666);
}

/// `standard` holds the child's descriptors 0 to 2.
Error start(const Process &process, std::array<int, 3> standard,
            const std::string &folder, ProcessGroup &group) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  llvm::scope_exit destroy([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });

  if (!folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  for (int number = 0; number < 3; ++number)
    posix_spawn_file_actions_adddup2(&actions, standard[number], number);
  for (const Redirect &redirect : process.redirects)
    addRedirect(actions, redirect);

  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  // As under lit, even if we were started with these ignored.
  sigset_t restored = none;
  sigaddset(&restored, SIGPIPE);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setpgroup(&attributes, group.leader());
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF |
                                            POSIX_SPAWN_SETPGROUP);

  std::vector<char *> arguments;
  arguments.reserve(process.arguments.size() + 1);
  for (const std::string &argument : process.arguments)
    arguments.push_back(const_cast<char *>(argument.c_str()));
  arguments.push_back(nullptr);

  pid_t child = 0;
  if (int code = posix_spawn(&child, process.program.c_str(), &actions,
                             &attributes, arguments.data(),
                             environmentWith(process.environment).data()))
    return makeError(Code::System, unplaced, "cannot start '{}'{}: {}",
                     process.arguments.front(),
                     process.redirects.empty() ? ""
                                               : " or open its redirections",
                     std::generic_category().message(code));
  group.add(child);
  return Error::success();
}

} // namespace

std::string ExitStatus::describe() const {
  if (signal != 0)
    return fmt::format("crashed ({})", strsignal(signal));
  return fmt::format("exited with status {}", code);
}

Expected<PipelineResult> runPipeline(ArrayRef<Process> stages,
                                     const ProcessOptions &options) {
  Expected<Pipe> errors = makePipe();
  if (!errors)
    return errors.takeError();
  ProcessGroup group;
  Descriptor flow(open("/dev/null", O_RDONLY | O_CLOEXEC));
  std::string name;
  for (const Process &stage : stages) {
    Expected<Pipe> next = makePipe();
    if (!next)
      return next.takeError();
    if (Error error =
            start(stage, {flow.get(), next->writer.get(), errors->writer.get()},
                  options.folder, group))
      return error;
    flow = std::move(next->reader);
    name += (name.empty() ? "" : " | ") + stage.arguments.front();
  }
  errors->writer = Descriptor();

  return collect(name, group, flow, errors->reader, options);
}

Error runOnTerminal(const Process &process) {
  std::vector<StringRef> arguments(process.arguments.begin(),
                                   process.arguments.end());
  std::vector<char *> variables = environmentWith(process.environment);
  std::vector<StringRef> environment(variables.begin(), variables.end() - 1);
  std::string failure;
  // The process would inherit the blocked signals.
  releaseInterrupts();
  llvm::sys::ExecuteAndWait(process.program, arguments, environment, {}, 0, 0,
                            &failure);
  holdInterrupts();
  if (!failure.empty())
    return makeError(Code::System, unplaced, "'{}' failed: {}",
                     process.arguments.front(), failure);
  return Error::success();
}

} // namespace recheck::inline support
