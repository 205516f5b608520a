#include "recheck/support/Coprocess.h"

#include "Children.h"
#include "Spawn.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"

#include "llvm/ADT/ScopeExit.h"

#include <atomic>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <sys/stat.h>

namespace recheck::inline support {
namespace {

using Clock = std::chrono::steady_clock;

/// How long the program may take to clean up before it is killed.
constexpr std::chrono::seconds timeToExit{1};

/// Makes the named pipe if it does not exist. Opening does not wait for a peer.
Expected<Descriptor> openPipe(const std::string &path, int access) {
  mkfifo(path.c_str(), 0600);
  Descriptor pipe(open(path.c_str(), access | O_NONBLOCK | O_CLOEXEC));
  if (pipe.get() < 0)
    return makeError(ErrorCode::System, unplaced, "cannot open the pipe {}: {}",
                     path, llvm::errnoAsErrorCode().message());
  return pipe;
}

} // namespace

struct Coprocess::State {
  bool hasExited() {
    std::scoped_lock lock(mutex);
    return group && group->reap(statuses);
  }

  /// Waits up to `timeToExit` for the program to end. False if the program goes
  /// on running.
  bool awaitExit() {
    Clock::time_point deadline = Clock::now() + timeToExit;
    while (group && !hasExited() && Clock::now() < deadline)
      usleep(500);
    return hasExited();
  }

  Diagnostic describeExit() const {
    std::string log =
        llvm::expectedToOptional(readFile(folder + "/log")).value_or("");
    StringRef said = StringRef(log).trim();
    return makeError(ErrorCode::ToolFailed, unplaced,
                     "it {} before it answered{}{}",
                     statuses.front().describe(), said.empty() ? "" : ": ",
                     said.substr(said.rfind('\n') + 1).take_front(400));
  }

  std::string folder;
  Descriptor requests;
  std::atomic<unsigned> requestCount = 0;
  std::mutex mutex;
  /// Null if the program is not our child.
  std::unique_ptr<ProcessGroup> group;
  std::vector<ExitStatus> statuses{1};
  /// We have given up on a request, so the program may be stuck in it.
  std::atomic<bool> mayBeBusy = false;
};

Coprocess::Coprocess(std::unique_ptr<State> state) : state(std::move(state)) {}

Expected<std::unique_ptr<Coprocess>> Coprocess::connect(StringRef folder) {
  auto state = std::make_unique<State>();
  state->folder = folder;
  if (Error error = openPipe(state->folder + "/requests", O_RDWR)
                        .moveInto(state->requests))
    return error;
  return std::unique_ptr<Coprocess>(new Coprocess(std::move(state)));
}

Expected<std::unique_ptr<Coprocess>>
Coprocess::start(const ProgramToStart &process, StringRef folder) {
  Expected<std::unique_ptr<Coprocess>> result = connect(folder);
  if (!result)
    return result;
  State &state = *(*result)->state;
  if (Error error = ProcessGroup::create().moveInto(state.group))
    return error;
  Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Descriptor log(open((state.folder + "/log").c_str(),
                      O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  Expected<pid_t> child =
      spawn(process, {.descriptors = {nothing.get(), log.get(), log.get()},
                      .group = state.group->id()});
  if (!child)
    return child.takeError();
  state.group->add(*child);
  return result;
}

Coprocess::~Coprocess() {
  state->requests = Descriptor();
  if (!state->mayBeBusy)
    state->awaitExit();
}

Expected<std::string> Coprocess::ask(StringRef request,
                                     std::chrono::seconds timeout) {
  std::string number = std::to_string(state->requestCount++);
  std::string stem = state->folder + "/" + number;
  llvm::scope_exit cleanUp([&] {
    unlink((stem + ".request").c_str());
    unlink((stem + ".reply").c_str());
  });
  if (Error error = writeScratchFile(stem + ".request", request))
    return error;
  Expected<Descriptor> pipe = openPipe(stem + ".reply", O_RDONLY);
  if (!pipe)
    return pipe.takeError();
  number += '\n';
  if (write(state->requests.get(), number.data(), number.size()) < 0)
    return makeError(ErrorCode::System, unplaced, "cannot send a request: {}",
                     llvm::errnoAsErrorCode().message());

  Clock::time_point deadline = Clock::now() + timeout;
  std::string reply;
  std::array<char, 65536> buffer;
  while (!interruptPending() && Clock::now() < deadline) {
    pollfd event{pipe->get(), POLLIN, 0};
    if (poll(&event, 1, interruptCheckMs) <= 0) {
      if (state->hasExited())
        return state->describeExit();
      continue;
    }
    ssize_t size = read(pipe->get(), buffer.data(), buffer.size());
    if (size == 0 && !reply.empty())
      return reply;
    if (size == 0)
      return state->awaitExit() ? state->describeExit()
                                : makeError(ErrorCode::ToolFailed, unplaced,
                                            "it gave no answer");
    reply.append(buffer.data(), std::max<ssize_t>(size, 0));
  }
  state->mayBeBusy = true;
  if (interruptPending())
    return makeError(ErrorCode::Interrupted, unplaced, "interrupted");
  return makeError(ErrorCode::Limit, unplaced, "it did not finish in {} s",
                   timeout.count())
      .withHint("--timeout sets the limit");
}

} // namespace recheck::inline support
