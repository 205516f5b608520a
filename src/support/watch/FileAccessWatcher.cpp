// A seccomp filter holds each system call that names a file, until one of our
// threads has looked at that file. A preloaded library would be cheaper, but
// would miss static programs, the loader's own search, and `env -i`.
//
// A filter belongs to one thread and to all that it starts. So a second thread
// takes it on, and does nothing but spawn.

#include "../Children.h"
#include "../Executable.h"
#include "SystemCalls.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <array>
#include <condition_variable>
#include <map>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>

namespace recheck::inline support {
namespace {

/// Of Linux 5.19 and 6.6, and not in the headers of Debian 12. With the first,
/// a signal cannot break off a call that we hold. With the second, the caller
/// and we take turns on one processor.
constexpr unsigned long waitsKillably = 1UL << 5;
constexpr unsigned long setFlags = SECCOMP_IOW(4, __u64);
constexpr unsigned long wakesInPlace = 1;

/// A thread that runs one task at a time, for any other.
class Launcher {
public:
  Launcher() = default;
  Launcher(const Launcher &) = delete;
  ~Launcher() {
    run([this] { isDone = true; });
    thread.join();
  }

  void run(function_ref<void()> work) {
    std::scoped_lock turn(queue);
    std::unique_lock lock(mutex);
    task = work;
    changed.notify_all();
    changed.wait(lock, [this] { return !task; });
  }

private:
  void serve() {
    for (std::unique_lock lock(mutex); !isDone;) {
      changed.wait(lock, [this] { return static_cast<bool>(task); });
      std::exchange(task, nullptr)();
      changed.notify_all();
    }
  }

  std::mutex queue;
  std::mutex mutex;
  std::condition_variable changed;
  function_ref<void()> task;
  bool isDone = false;
  std::thread thread{[this] { serve(); }};
};

/// On the calling thread. Gives the descriptor to listen on, or -1.
int installFilter(std::vector<sock_filter> &filter) {
  sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  auto install = [&](unsigned long flags) {
    // Older kernels would slow a filtered process down, as they do a sandbox.
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                   flags | SECCOMP_FILTER_FLAG_NEW_LISTENER |
                       SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &program);
  };
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  long listener = install(waitsKillably);
  // Before Linux 5.7, which brought this flag, a held call may not be let go.
  if (listener < 0)
    listener = install(SECCOMP_FILTER_FLAG_TSYNC_ESRCH);
  return static_cast<int>(listener);
}

} // namespace

struct FileAccessWatcher::State {
  explicit State(FileAccessWatcher &watcher) : watcher(watcher) {}

  void start() {
    std::vector<sock_filter> filter = makeCallFilter();
    std::optional<Pipe> pipe = llvm::expectedToOptional(makePipe());
    if (!pipe)
      return;
    stop = std::move(*pipe);
    launcher.emplace().run(
        [&] { listener = Descriptor(installFilter(filter)); });
    if (listener.get() < 0)
      return;
    ioctl(listener.get(), setFlags, wakesInPlace);
    supervisor = std::thread([this] { supervise(); });
  }

  void supervise() {
    std::array<pollfd, 2> events{
        {{listener.get(), POLLIN, 0}, {stop.reader.get(), POLLIN, 0}}};
    while (poll(events.data(), events.size(), -1) < 0 ||
           (events[1].revents == 0 && (events[0].revents & POLLHUP) == 0)) {
      seccomp_notif call{};
      if ((events[0].revents & POLLIN) == 0 ||
          ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        continue;
      record(call);
      seccomp_notif_resp reply{.id = call.id,
                               .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
      ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &reply);
    }
  }

  /// A child is in our own group only until it has set up its own.
  void record(const seccomp_notif &call) {
    pid_t group = getpgid(static_cast<pid_t>(call.pid));
    if (group < 0 || group == ownGroup)
      return;
    std::scoped_lock lock(groupsMutex);
    recordCall(call, groups.try_emplace(group, watcher).first->second);
  }

  /// The length of the one among `folders` that opens `path`, or 0.
  size_t lengthOfFolder(StringRef path, const llvm::StringSet<> &folders) {
    std::scoped_lock lock(scratchMutex);
    for (; path.contains('/'); path = path.rsplit('/').first)
      if (folders.contains(path))
        return path.size();
    return 0;
  }

  FileAccessWatcher &watcher;
  FileStates states;
  pid_t ownGroup = getpgrp();

  std::once_flag started;
  std::optional<Launcher> launcher;
  Descriptor listener;
  Pipe stop;
  std::thread supervisor;

  std::mutex groupsMutex;
  std::map<pid_t, FileDependencies> groups;
  std::mutex scratchMutex;
  llvm::StringSet<> scratchFolders;
  llvm::StringSet<> mirrors;
};

FileAccessWatcher::FileAccessWatcher()
    : state(std::make_unique<State>(*this)) {}

FileAccessWatcher::~FileAccessWatcher() {
  state->launcher.reset();
  state->stop.writer = Descriptor();
  if (state->supervisor.joinable())
    state->supervisor.join();
}

FileStates &FileAccessWatcher::states() { return state->states; }

void FileAccessWatcher::launch(function_ref<void()> spawn,
                               FileDependencies &dependencies) {
  std::call_once(state->started, [this] { state->start(); });
  if (state->listener.get() >= 0) {
    state->launcher->run(spawn);
    return;
  }
  dependencies.giveUp("this system does not show which files a process reads");
  spawn();
}

void FileAccessWatcher::collect(int group, FileDependencies &dependencies) {
  std::scoped_lock lock(state->groupsMutex);
  if (auto seen = state->groups.extract(group))
    dependencies.add(seen.mapped());
}

void FileAccessWatcher::addScratchFolder(StringRef folder) {
  llvm::SmallString<128> real;
  std::ignore = llvm::sys::fs::real_path(folder, real);
  std::scoped_lock lock(state->scratchMutex);
  state->scratchFolders.insert(folder);
  state->scratchFolders.insert(real);
}

void FileAccessWatcher::addMirror(StringRef root) {
  std::scoped_lock lock(state->scratchMutex);
  state->mirrors.insert(root);
}

std::optional<std::string> FileAccessWatcher::outsidePath(StringRef path) {
  constexpr unsigned mostDetours = 64;
  std::string whole = path.str();
  for (unsigned detours = 0; detours < mostDetours; ++detours) {
    size_t length = state->lengthOfFolder(whole, state->scratchFolders);
    if (length == 0)
      return whole;
    // A link or a `..` may lead out again.
    std::string target;
    size_t parent = 0;
    while (target.empty() && length < whole.size()) {
      parent = std::exchange(
          length, std::min(whole.find('/', length + 1), whole.size()));
      llvm::SmallString<256> folder = StringRef(whole).take_front(parent);
      llvm::sys::path::remove_dots(folder);
      target = StringRef(whole).slice(parent, length) == "/.."
                   ? llvm::sys::path::parent_path(folder).str()
                   : linkTarget(whole.substr(0, length));
    }
    if (target.empty()) {
      // What a mirror lacks today may be there once the real folder has it.
      size_t root = state->lengthOfFolder(whole, state->mirrors);
      if (root != 0 && !llvm::sys::fs::exists(whole))
        return whole.substr(root);
      break;
    }
    whole = (target.starts_with('/') ? "" : whole.substr(0, parent + 1)) +
            target + whole.substr(length);
  }
  return std::nullopt;
}

} // namespace recheck::inline support
