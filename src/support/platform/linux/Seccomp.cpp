// A seccomp filter holds each system call that names a file, until one of our
// threads has looked at that file. A preloaded library would be cheaper, but
// would miss static programs, the loader's own search, and `env -i`.
//
// A filter belongs to one thread and to all that it starts. So a second thread
// takes it on, and does nothing but spawn.

#include "../Platform.h"
#include "SystemCalls.h"
#include "recheck/support/Diagnostic.h"

#include <array>
#include <condition_variable>
#include <map>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>

namespace recheck::inline support::platform {
namespace {

/// seccomp constants from Linux 5.19 and 6.6, which Debian 12's headers lack.
/// With `waitsKillably`, a signal cannot break off a system call that we hold.
/// With `wakesInPlace`, the caller and we take turns on one processor.
constexpr unsigned long waitsKillably = 1UL << 5;
constexpr unsigned long setFlags = SECCOMP_IOW(4, __u64);
constexpr unsigned long wakesInPlace = 1;

/// A thread that runs one task at a time, on behalf of other threads.
class LauncherThread {
public:
  LauncherThread() = default;
  LauncherThread(const LauncherThread &) = delete;
  ~LauncherThread() {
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

/// Installs the seccomp `filter` on the calling thread. Gives the descriptor to
/// listen on, or -1.
int installFilter(std::vector<sock_filter> &filter) {
  sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  auto install = [&](unsigned long flags) {
    // Pass `SPEC_ALLOW`. Without it, older kernels turn on mitigations against
    // speculation for a filtered process, which slow it down.
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                   flags | SECCOMP_FILTER_FLAG_NEW_LISTENER |
                       SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &program);
  };
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  long listener = install(waitsKillably);
  // Retry with a flag that came with Linux 5.7, so that older kernels refuse
  // the filter. They may be unable to let a suspended system call continue.
  if (listener < 0)
    listener = install(SECCOMP_FILTER_FLAG_TSYNC_ESRCH);
  return static_cast<int>(listener);
}

class SeccompWatcher final : public SyscallWatcher {
public:
  SeccompWatcher(FileAccessWatcher &watcher, Pipe stop)
      : watcher(watcher), stop(std::move(stop)) {}

  ~SeccompWatcher() override {
    launcher.reset();
    stop.writer = Descriptor();
    if (supervisor.joinable())
      supervisor.join();
  }

  /// Installs the filter, and starts the thread that handles the held system
  /// calls. False if the kernel refuses the filter.
  bool listen() {
    std::vector<sock_filter> filter = makeCallFilter();
    launcher->run([&] { listener = Descriptor(installFilter(filter)); });
    if (listener.get() < 0)
      return false;
    ioctl(listener.get(), setFlags, wakesInPlace);
    supervisor = std::thread([this] { supervise(); });
    return true;
  }

  void launch(function_ref<void()> spawn) override { launcher->run(spawn); }

  void collect(int group, FileDependencies &dependencies) override {
    std::scoped_lock lock(groupsMutex);
    if (auto seen = groups.extract(group))
      dependencies.add(seen.mapped());
  }

private:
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

  /// Records a system call under the caller's process group. Our own group is
  /// ignored: a child is in it only until it joins its pipeline's group.
  void record(const seccomp_notif &call) {
    pid_t group = getpgid(static_cast<pid_t>(call.pid));
    if (group < 0 || group == ownGroup)
      return;
    std::scoped_lock lock(groupsMutex);
    recordCall(call, groups.try_emplace(group, watcher).first->second);
  }

  FileAccessWatcher &watcher;
  pid_t ownGroup = getpgrp();
  std::unique_ptr<LauncherThread> launcher = std::make_unique<LauncherThread>();
  Descriptor listener;
  Pipe stop;
  std::thread supervisor;
  std::mutex groupsMutex;
  std::map<pid_t, FileDependencies> groups;
};

} // namespace

std::unique_ptr<SyscallWatcher>
SyscallWatcher::start(FileAccessWatcher &owner) {
  std::optional<Pipe> stop = llvm::expectedToOptional(makePipe());
  if (!stop)
    return nullptr;
  auto watcher = std::make_unique<SeccompWatcher>(owner, std::move(*stop));
  return watcher->listen() ? std::move(watcher) : nullptr;
}

} // namespace recheck::inline support::platform
