#include "recheck/support/Process.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Interrupt.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Program.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace recheck::inline support {
namespace {

using Clock = std::chrono::steady_clock;

class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }

  int get() const { return number; }

private:
  int number;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Expected<Pipe> makePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return makeError(Code::System, unplaced, "cannot create a pipe: {}",
                     llvm::errnoAsErrorCode().message());
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char *> environmentWith(ArrayRef<std::string> changes) {
  std::vector<char *> variables;
  for (char **variable = environ; *variable != nullptr; ++variable)
    variables.push_back(*variable);
  for (const std::string &change : changes) {
    StringRef name = StringRef(change).split('=').first;
    std::erase_if(variables, [&](StringRef variable) {
      return variable.split('=').first == name;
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

/// The processes of one pipeline. Whatever is left of it dies with the object.
class ProcessGroup {
public:
  ProcessGroup() = default;
  ProcessGroup(const ProcessGroup &) = delete;
  ~ProcessGroup() {
    if (running.empty())
      return;
    kill(-running.front(), SIGKILL);
    for (pid_t child : running)
      waitpid(child, nullptr, 0);
  }

  /// `standard` holds the child's descriptors 0 to 2.
  Error start(const Process &process, std::array<int, 3> standard,
              const std::string &folder);

  /// Collects those that have ended; true when all have. The leader goes last,
  /// so that the group's id cannot be reused while we may still signal it.
  bool reap(std::vector<ExitStatus> &statuses) {
    int status = 0;
    while (!running.empty() && waitpid(running.back(), &status, WNOHANG) != 0) {
      running.pop_back();
      statuses[running.size()] = WIFSIGNALED(status)
                                     ? ExitStatus{.signal = WTERMSIG(status)}
                                     : ExitStatus{.code = WEXITSTATUS(status)};
    }
    return running.empty();
  }

private:
  std::vector<pid_t> running;
};

Error ProcessGroup::start(const Process &process, std::array<int, 3> standard,
                          const std::string &folder) {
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
  posix_spawnattr_setpgroup(&attributes, running.empty() ? 0 : running.front());
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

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
  running.push_back(child);
  return Error::success();
}

/// Reads a pipeline's two streams until both end and the group has exited.
class Collector {
public:
  Collector(StringRef name, const ProcessOptions &options, int output,
            int errors)
      : name(name), options(options), deadline(Clock::now() + options.timeout),
        streams{{{output, POLLIN, 0}, {errors, POLLIN, 0}}} {}

  Error collect(ProcessGroup &group, PipelineResult &result) {
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
      if (Error error = checkLimits(result))
        return error;
      poll(streams.data(), streams.size(), interruptCheckMs);
      size_t size =
          drain(streams[0], result.output) + drain(streams[1], result.errors);
      if (options.onOutput && !result.output.empty()) {
        if (!options.onOutput(result.output))
          return Error::success();
        result.output.clear();
      }
      if (size < trickle)
        letOutputGather();
    }
    for (useconds_t pause = 20; !group.reap(result.statuses);
         pause = std::min<useconds_t>(pause * 2, interruptCheckMs * 1000)) {
      if (Error error = checkLimits(result))
        return error;
      usleep(pause);
    }
    return Error::success();
  }

private:
  static constexpr int interruptCheckMs = 50;
  static constexpr size_t trickle = 2048;

  static size_t drain(pollfd &stream, std::string &into) {
    if (stream.fd < 0 || stream.revents == 0)
      return 0;
    std::array<char, 65536> buffer;
    ssize_t size = read(stream.fd, buffer.data(), buffer.size());
    if (size <= 0) {
      stream.fd = -1;
      return 0;
    }
    into.append(buffer.data(), size);
    return size;
  }

  /// LLVM's printers write to standard error a few bytes at a time, and waking
  /// for each write would cost more than the compiler. An exit ends the pause.
  void letOutputGather() const {
    if (streams[0].fd < 0 || streams[1].fd < 0)
      return;
    pollfd hangUp{streams[0].fd, 0, 0};
    poll(&hangUp, 1, 1);
  }

  Error checkLimits(const PipelineResult &result) const {
    if (interruptPending())
      return makeError(Code::Interrupted, unplaced, "interrupted");
    if (Clock::now() > deadline)
      return makeError(Code::Limit, unplaced, "'{}' did not finish in {} s",
                       name, options.timeout.count())
          .withHint("--timeout sets the limit");
    if (result.output.size() + result.errors.size() > options.maxOutput)
      return makeError(Code::Limit, unplaced,
                       "'{}' printed more than the limit of {} MiB", name,
                       options.maxOutput >> 20);
    return Error::success();
  }

  StringRef name;
  const ProcessOptions &options;
  Clock::time_point deadline;
  std::array<pollfd, 2> streams;
};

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
    if (Error error = group.start(
            stage, {flow.get(), next->writer.get(), errors->writer.get()},
            options.folder))
      return error;
    flow = std::move(next->reader);
    name += (name.empty() ? "" : " | ") + stage.arguments.front();
  }
  errors->writer = Descriptor();

  PipelineResult result;
  result.statuses.resize(stages.size());
  if (Error error = Collector(name, options, flow.get(), errors->reader.get())
                        .collect(group, result))
    return error;
  return result;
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
