#include "Children.h"

#include "Resources.h"
#include "platform/Platform.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Interrupt.h"

#include <array>
#include <csignal>
#include <poll.h>
#include <sys/wait.h>

namespace recheck::inline support {
namespace {

using Clock = std::chrono::steady_clock;

/// Holds a child's output in chunks. A single string would double its capacity,
/// and so take twice the output limit before that limit trips.
class ChunkedTextBuffer {
public:
  void append(StringRef text) {
    if (pieces.back().size() + text.size() > pieceSize)
      pieces.emplace_back().reserve(pieceSize);
    pieces.back() += text;
    total += text.size();
  }

  size_t size() const { return total; }

  std::string take() {
    std::string text = std::move(pieces.front());
    text.reserve(total);
    for (std::string &piece : llvm::drop_begin(pieces))
      text += std::string(std::move(piece));
    return text;
  }

private:
  static constexpr size_t pieceSize = size_t{4} << 20;

  std::vector<std::string> pieces{1};
  size_t total = 0;
};

/// Reads a process group's output and errors, within the time and size limits.
class ChildOutputCollector {
public:
  ChildOutputCollector(StringRef name, const ProcessOptions &options,
                       int output, int errors)
      : name(name), options(options), deadline(Clock::now() + options.timeout),
        maxOutput(std::min(options.maxOutput, addressSpaceLimit() / 8)),
        streams{{{output, POLLIN, 0}, {errors, POLLIN, 0}}} {}

  Expected<PipelineResult> collect(ProcessGroup &group) {
    std::vector<ExitStatus> statuses(group.size());
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
      if (Error error = checkLimits())
        return error;
      poll(streams.data(), streams.size(), interruptCheckMs);
      size_t size = errors.size();
      errors.append(drain(streams[1]));
      StringRef piece = drain(streams[0]);
      if (!options.onOutput)
        output.append(piece);
      else if (!piece.empty() && !options.onOutput(piece))
        return PipelineResult{"", errors.take(), std::move(statuses)};
      if (errors.size() - size + piece.size() < trickle)
        letOutputGather();
    }
    for (useconds_t pause = 20; !group.reap(statuses);
         pause = std::min<useconds_t>(pause * 2, interruptCheckMs * 1000)) {
      if (Error error = checkLimits())
        return error;
      usleep(pause);
    }
    return PipelineResult{output.take(), errors.take(), std::move(statuses)};
  }

private:
  static constexpr size_t trickle = 2048;

  /// Reads what is ready on `stream`. The result lasts until the next call.
  StringRef drain(pollfd &stream) {
    if (stream.fd < 0 || stream.revents == 0)
      return "";
    ssize_t size = read(stream.fd, buffer.data(), buffer.size());
    if (size > 0)
      return {buffer.data(), static_cast<size_t>(size)};
    stream.fd = -1;
    return "";
  }

  /// Pauses for a millisecond, so that output piles up. LLVM's printers write
  /// to standard error a few bytes at a time, and waking for each write would
  /// cost more than the compiler. An exit ends the pause.
  void letOutputGather() const {
    if (streams[0].fd < 0 || streams[1].fd < 0)
      return;
    pollfd hangUp{streams[0].fd, 0, 0};
    poll(&hangUp, 1, 1);
  }

  Error checkLimits() const {
    if (interruptPending())
      return makeError(ErrorCode::Interrupted, unplaced, "interrupted");
    if (Clock::now() > deadline)
      return makeError(ErrorCode::Limit, unplaced,
                       "'{}' did not finish in {} s", name,
                       options.timeout.count())
          .withHint("--timeout sets the limit");
    if (output.size() + errors.size() > maxOutput)
      return makeError(ErrorCode::Limit, unplaced,
                       "'{}' printed more than the limit of {} MiB", name,
                       maxOutput >> 20);
    return Error::success();
  }

  StringRef name;
  const ProcessOptions &options;
  Clock::time_point deadline;
  uint64_t maxOutput;
  std::array<pollfd, 2> streams;
  ChunkedTextBuffer output;
  ChunkedTextBuffer errors;
  std::array<char, 65536> buffer;
};

} // namespace

Expected<Pipe> makePipe() {
  std::array<int, 2> ends{};
  if (!platform::openPipe(ends))
    return makeError(ErrorCode::System, unplaced, "cannot create a pipe: {}",
                     llvm::errnoAsErrorCode().message());
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Expected<std::unique_ptr<ProcessGroup>>
ProcessGroup::create(FileDependencies *dependencies) {
  Expected<Pipe> lifeline = makePipe();
  if (!lifeline)
    return lifeline.takeError();
  pid_t primary = 0;
  if (Error error = platform::createGroup(*lifeline).moveInto(primary))
    return error;
  return std::unique_ptr<ProcessGroup>(
      new ProcessGroup(primary, std::move(*lifeline), dependencies));
}

ProcessGroup::~ProcessGroup() {
  // Disarm the automatic kill of the process group, since a RUN line may leave
  // a background process behind for the next one.
  platform::releaseGroup(primary, lifeline);
  if (!running.empty())
    kill(-primary, SIGKILL);
  for (pid_t child : running) {
    // Also kill the child's own process group, in case it has made one, as
    // `timeout` does.
    kill(-child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  if (dependencies != nullptr)
    dependencies->watcher.collect(primary, *dependencies);
  waitpid(primary, nullptr, 0);
}

bool ProcessGroup::reap(std::vector<ExitStatus> &statuses) {
  while (!running.empty()) {
    int status = 0;
    pid_t ended = waitpid(running.back(), &status, WNOHANG);
    if (ended == 0)
      return false;
    running.pop_back();
    ExitStatus &result = statuses[running.size()];
    if (ended < 0) // A status that is lost must not pass for a success.
      result.signal = SIGCHLD;
    else if (WIFSIGNALED(status))
      result.signal = WTERMSIG(status);
    else
      result.code = WEXITSTATUS(status);
  }
  return true;
}

Expected<PipelineResult> collect(StringRef name, ProcessGroup &group,
                                 const Descriptor &output,
                                 const Descriptor &errors,
                                 const ProcessOptions &options) {
  return ChildOutputCollector(name, options, output.get(), errors.get())
      .collect(group);
}

} // namespace recheck::inline support
