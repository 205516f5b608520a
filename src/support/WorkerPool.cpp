#include "recheck/support/WorkerPool.h"

#include "Resources.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

namespace recheck::inline support {

namespace {

unsigned affordableJobs(unsigned wanted) {
  // The address space to allow for each job. It covers the thread's stack and
  // heap, which are reserved in full, and the memory for its test.
  constexpr uint64_t bytesPerJob = uint64_t{256} << 20;
  // A job has about this many descriptors open while it starts a pipeline.
  constexpr uint64_t filesPerJob = 12;
  // A reserve for the descriptors that belong to no job, such as inherited ones
  // and the sockets to warm compilers. `ulimit -n 100` thus allows three jobs.
  constexpr uint64_t sharedFiles = 64;
  uint64_t filesForJobs = std::max(openFileLimit(), sharedFiles) - sharedFiles;
  return std::min({uint64_t{wanted}, addressSpaceLimit() / bytesPerJob,
                   filesForJobs / filesPerJob});
}

} // namespace

struct WorkerPool::State {
  struct Loop {
    function_ref<void(size_t)> task;
    size_t count = 0;
    size_t started = 0;
    size_t finished = 0;
  };

  /// Runs the next task of `loop`, with the lock released meanwhile.
  void runOne(Loop &loop, std::unique_lock<std::mutex> &lock) {
    size_t index = loop.started++;
    if (loop.started == loop.count)
      std::erase(open, &loop);
    lock.unlock();
    loop.task(index);
    lock.lock();
    if (++loop.finished == loop.count)
      changed.notify_all();
  }

  void serve() {
    std::unique_lock lock(mutex);
    while (!closing) {
      if (open.empty())
        changed.wait(lock);
      else
        runOne(*open.front(), lock);
    }
  }

  void addWorker() {
    try {
      workers.emplace_back([this] { serve(); });
    } catch (const std::system_error &) {
      // The system has no more threads; those that run can do all the work.
      jobs = workers.size() + 1;
    }
  }

  unsigned jobs = 1;
  std::mutex mutex;
  std::condition_variable changed;
  /// Loops with tasks still to start, oldest first.
  std::vector<Loop *> open;
  std::vector<std::thread> workers;
  bool closing = false;
};

WorkerPool::WorkerPool(unsigned jobs) : state(std::make_unique<State>()) {
  state->jobs = affordableJobs(jobs);
}

WorkerPool::~WorkerPool() {
  {
    std::scoped_lock lock(state->mutex);
    state->closing = true;
  }
  state->changed.notify_all();
  for (std::thread &worker : state->workers)
    worker.join();
}

void WorkerPool::forEach(size_t count, function_ref<void(size_t)> task) {
  if (count <= 1 || state->jobs <= 1) {
    for (size_t index = 0; index < count; ++index)
      task(index);
    return;
  }

  State::Loop loop{task, count};
  std::unique_lock lock(state->mutex);
  state->open.push_back(&loop);
  // Start worker threads only now that there is work, and one fewer than
  // `jobs`, since the calling thread runs tasks too.
  for (size_t extra = 1;
       extra < count && state->workers.size() + 1 < state->jobs; ++extra)
    state->addWorker();
  state->changed.notify_all();

  while (loop.started < count)
    state->runOne(loop, lock);
  // The tasks that are still running may start parallel loops of their own. Run
  // tasks of those loops while waiting.
  while (loop.finished < count) {
    if (state->open.empty())
      state->changed.wait(lock);
    else
      state->runOne(*state->open.back(), lock);
  }
}

Error WorkerPool::tryEach(size_t count, function_ref<Error(size_t)> task) {
  std::vector<std::optional<Error>> failures(count);
  forEach(count, [&](size_t index) {
    if (Error error = task(index))
      failures[index].emplace(std::move(error));
  });
  Error first = Error::success();
  for (std::optional<Error> &failure : failures) {
    if (!failure)
      continue;
    if (first)
      consumeError(std::move(*failure));
    else
      first = std::move(*failure);
  }
  return first;
}

} // namespace recheck::inline support
