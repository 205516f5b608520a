#include "recheck/update/Batch.h"

#include "recheck/support/Interrupt.h"

#include "llvm/Support/Threading.h"

#include <mutex>

namespace recheck {
namespace {

/// A test below this weight is over too soon to keep the others waiting.
constexpr uint64_t lightWeight = 128 << 10;

std::vector<const FoundTest *> startingOrder(ArrayRef<FoundTest> tests) {
  std::vector<const FoundTest *> order;
  for (const FoundTest &test : tests)
    order.push_back(&test);
  std::ranges::stable_sort(order, std::greater(), [](const FoundTest *test) {
    return std::max(test->weight, lightWeight);
  });
  return order;
}

/// Holds each result back until those of all earlier turns are out.
class DeliveryQueue {
public:
  explicit DeliveryQueue(BatchObserver &observer) : observer(observer) {}

  void add(size_t turn, std::optional<TestResult> result) {
    std::scoped_lock lock(mutex);
    waiting.emplace(turn, std::move(result));
    for (; !waiting.empty() && waiting.begin()->first == nextTurn; ++nextTurn)
      if (auto next = waiting.extract(waiting.begin()); next.mapped())
        observer.deliver(*next.mapped());
  }

private:
  BatchObserver &observer;
  std::mutex mutex;
  std::map<size_t, std::optional<TestResult>> waiting;
  size_t nextTurn = 0;
};

} // namespace

void runTests(ArrayRef<FoundTest> tests, Schedule schedule,
              const UpdateOptions &options, const SettingsProvider &settingsFor,
              BatchObserver &observer) {
  WorkerPool pool(schedule.jobs != 0
                      ? schedule.jobs
                      : llvm::hardware_concurrency().compute_thread_count());
  std::mutex settingsMutex;
  auto work = [&](const FoundTest &test) -> TestResult {
    if (test.settled)
      return *test.settled;
    std::unique_lock lock(settingsMutex);
    Expected<const Settings *> settings = settingsFor(test.input.path);
    lock.unlock();
    if (!settings)
      return {.path = test.input.path,
              .status = TestResult::Status::Failed,
              .diagnostics = toDiagnostics(settings.takeError())};
    return regenerate(test.input, options, **settings, pool);
  };

  std::vector<const FoundTest *> order = startingOrder(tests);
  DeliveryQueue queue(observer);
  pool.forEach(order.size(), [&](size_t turn) {
    if (interruptPending())
      return queue.add(turn, std::nullopt);
    TestResult result = work(*order[turn]);
    // The interrupt may have ended its compilers, which is not the test's
    // fault.
    if (interruptPending())
      return queue.add(turn, std::nullopt);
    if (schedule.saveChanges && result.status == TestResult::Status::Changed)
      save(result);
    observer.finished(*order[turn], result);
    queue.add(turn, TestResult{.path = std::move(result.path),
                               .status = result.status,
                               .diagnostics = std::move(result.diagnostics),
                               .commands = std::move(result.commands)});
  });
}

} // namespace recheck
