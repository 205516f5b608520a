#include "Spawn.h"

#include "platform/Platform.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

// macOS has no header that declares `environ`.
extern char **environ; // NOLINT(*-redundant-declaration, *-global-variables)

namespace recheck::inline support {
namespace {

void addRedirect(posix_spawn_file_actions_t &actions,
                 const Redirect &redirect) {
  if (redirect.mode == Redirect::Mode::Duplicate) {
    int source = -1;
    StringRef(redirect.target).getAsInteger(10, source);
    posix_spawn_file_actions_adddup2(&actions, source, redirect.descriptor);
    return;
  }
  posix_spawn_file_actions_addopen(&actions, redirect.descriptor,
                                   redirect.target.c_str(),
                                   flagsToOpen(redirect), 0666);
}

/// `process`, started through `env`, which changes the folder first.
ProgramToStart startedIn(StringRef folder, ProgramToStart process) {
  process.arguments.front() = std::exchange(process.program, "/usr/bin/env");
  process.arguments.insert(process.arguments.begin(),
                           {"env", "-C", folder.str()});
  for (Redirect &redirect : process.redirects)
    if (redirect.mode != Redirect::Mode::Duplicate &&
        !redirect.target.starts_with('/'))
      redirect.target = (folder + "/" + redirect.target).str();
  return process;
}

} // namespace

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

std::vector<int> openDescriptorsFrom(int first) {
  std::vector<int> descriptors;
  for (StringRef path : listFolder("/dev/fd"))
    if (int number = 0;
        llvm::to_integer(path.rsplit('/').second, number) && number >= first)
      descriptors.push_back(number);
  return descriptors;
}

int flagsToOpen(const Redirect &redirect) {
  if (redirect.mode == Redirect::Mode::Read)
    return O_RDONLY;
  return O_WRONLY | O_CREAT |
         (redirect.mode == Redirect::Mode::Append ? O_APPEND : O_TRUNC);
}

Expected<pid_t> spawn(const ProgramToStart &process,
                      const SpawnOptions &options) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  llvm::scope_exit destroy([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });

  if (!options.folder.empty() &&
      !platform::addChangeOfFolder(actions, options.folder.str())) {
    SpawnOptions here = options;
    here.folder = "";
    return spawn(startedIn(options.folder, process), here);
  }
  int count = static_cast<int>(options.descriptors.size());
  for (int number = 0; number < count; ++number)
    posix_spawn_file_actions_adddup2(&actions, options.descriptors[number],
                                     number);
  if (options.closesOthers)
    for (int descriptor : openDescriptorsFrom(count))
      posix_spawn_file_actions_addclose(&actions, descriptor);
  for (const Redirect &redirect : process.redirects)
    addRedirect(actions, redirect);

  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  // The child gets the default action for these signals, as under lit, even if
  // we were started with them ignored.
  sigset_t restored = none;
  sigaddset(&restored, SIGPIPE);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setpgroup(&attributes, options.group);
  posix_spawnattr_setflags(
      &attributes,
      static_cast<short>(platform::spawnFlags() | POSIX_SPAWN_SETSIGMASK |
                         POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP));

  std::vector<char *> arguments;
  arguments.reserve(process.arguments.size() + 1);
  for (const std::string &argument : process.arguments)
    arguments.push_back(const_cast<char *>(argument.c_str()));
  arguments.push_back(nullptr);

  pid_t child = 0;
  int code = 0;
  auto start = [&, variables = environmentWith(process.environment)] {
    code = posix_spawn(&child, process.program.c_str(), &actions, &attributes,
                       arguments.data(), variables.data());
  };
  if (options.dependencies == nullptr)
    start();
  else
    options.dependencies->watcher.launch(start, *options.dependencies);
  if (code != 0 && options.dependencies != nullptr)
    options.dependencies->giveUp("a command did not start");
  if (code != 0)
    return makeError(ErrorCode::System, unplaced, "cannot start '{}'{}: {}",
                     process.arguments.front(),
                     process.redirects.empty() ? ""
                                               : " or open its redirections",
                     std::generic_category().message(code));
  return child;
}

} // namespace recheck::inline support
