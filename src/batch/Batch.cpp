#include "recheck/batch/Batch.h"

#include "recheck/engine/Gate.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"

#include "llvm/Support/Threading.h"

#include <atomic>
#include <mutex>

namespace recheck::batch {
namespace {

using Status = TestResult::Status;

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
  explicit DeliveryQueue(Observer &observer) : observer(observer) {}

  void add(size_t turn, std::optional<TestResult> result) {
    std::scoped_lock lock(mutex);
    waiting.emplace(turn, std::move(result));
    for (; !waiting.empty() && waiting.begin()->first == nextTurn; ++nextTurn)
      if (auto next = waiting.extract(waiting.begin()); next.mapped())
        observer.deliver(*next.mapped());
  }

private:
  Observer &observer;
  std::mutex mutex;
  std::map<size_t, std::optional<TestResult>> waiting;
  size_t nextTurn = 0;
};

/// An error may only say that the test is left alone.
void recordFailure(Error error, const TestInput &input, TestResult &result) {
  result.status = Status::Failed;
  // The file stays as it is, so it does not lose what the proposal would.
  std::erase_if(result.diagnostics, [](const Diagnostic &note) {
    return note.code == Code::ChecksLost;
  });
  for (Diagnostic &diagnostic : toDiagnostics(std::move(error))) {
    if (diagnostic.code == Code::NotATest) {
      result.status = Status::Ignored;
    } else if (diagnostic.code == Code::Skipped) {
      result.status = Status::Skipped;
      result.skipReason = diagnostic.message;
      if (input.named)
        result.diagnostics.push_back(
            makeNote(wholeFile, "skipped: {}", diagnostic.message)
                .withHint("{}", diagnostic.hint));
    } else {
      result.diagnostics.push_back(std::move(diagnostic));
    }
  }
}

/// The four steps, for one test. Gives the proposal if the test has changed,
/// or if changes are held back.
Expected<std::optional<edits::Proposal>>
takeSteps(const TestInput &input, const edits::Edit &edit,
          const engine::Workbench &bench, bool saves, TestResult &result) {
  using enum engine::OriginalFile::Storage;
  Expected<std::string> bytes =
      input.contents ? *input.contents : readFile(input.path);
  if (!bytes)
    return locate(bytes.takeError(), wholeFile);
  engine::OriginalFile original{input.path, std::move(*bytes),
                                input.contents ? Elsewhere : Disk};

  Expected<edits::Proposal> proposal =
      edit({input.path, original.bytes, input.named, original.storage == Disk},
           bench);
  if (!proposal)
    return proposal.takeError();
  result.diagnostics = proposal->notes;
  result.compilers = edits::compilersOf(*proposal, bench);

  Expected<engine::Approved> approved = gate(original, *proposal, bench);
  if (!approved)
    return approved.takeError();
  llvm::append_range(result.diagnostics, approved->findings());
  result.holdsBack = proposal->remainder.has_value();
  if (!proposal->changesFile())
    return result.holdsBack ? std::optional(std::move(*proposal))
                            : std::nullopt;
  // An interrupt may have cut the verification short.
  if (interruptPending())
    return makeError(Code::Interrupted, wholeFile, "interrupted");
  if (saves)
    if (Error error = save(*approved))
      return locate(std::move(error), wholeFile);
  if (proposal->showsEdits)
    result.mends = proposal->lineEdits();
  return std::move(*proposal);
}

bool leavesWork(const TestResult &result, const Schedule &schedule) {
  return result.holdsBack ||
         (result.status == Status::Changed && !schedule.savesChanges);
}

} // namespace

Diagnostics consultLit(std::vector<FoundTest> &tests,
                       config::SettingsResolver &resolver) {
  std::vector<config::Candidate> candidates;
  for (const FoundTest &test : tests)
    if (!test.settled)
      candidates.push_back({test.input.path, test.input.foundUnder});
  config::LitVerdicts verdicts = resolver.consultLit(candidates);
  std::vector<FoundTest> kept;
  size_t next = 0;
  for (FoundTest &test : tests)
    if (test.settled || !verdicts.passedOver[next++])
      kept.push_back(std::move(test));
  tests = std::move(kept);
  return std::move(verdicts.notes);
}

Verdict runTests(ArrayRef<FoundTest> tests, const edits::Edit &edit,
                 const Schedule &schedule, config::SettingsResolver &resolver,
                 const profiles::Catalog &catalog, exec::Executor &executor,
                 Observer &observer) {
  WorkerPool pool(schedule.jobs != 0
                      ? schedule.jobs
                      : llvm::hardware_concurrency().compute_thread_count());

  // Gives nothing after an interrupt, which may have ended the test's
  // compilers.
  auto work = [&](const FoundTest &test) -> std::optional<TestResult> {
    TestResult result =
        test.settled ? *test.settled : TestResult{test.input.path};
    auto finish =
        [&](const edits::Proposal *change) -> std::optional<TestResult> {
      if (interruptPending() && change == nullptr)
        return std::nullopt;
      observer.finished(test, result, change);
      return std::move(result);
    };
    if (test.settled || interruptPending())
      return finish(nullptr);
    Expected<const engine::Settings *> settings =
        resolver.settingsFor(test.input.path);
    if (!settings) {
      recordFailure(settings.takeError(), test.input, result);
      return finish(nullptr);
    }

    exec::LoggingExecutor log(executor);
    filecheck::Matcher matcher(schedule.timeout);
    engine::Workbench bench{catalog,
                            **settings,
                            schedule.logsCommands ? log : executor,
                            pool,
                            matcher,
                            schedule.timeout,
                            schedule.asScript};
    std::optional<edits::Proposal> change;
    if (Error error =
            takeSteps(test.input, edit, bench, schedule.savesChanges, result)
                .moveInto(change))
      recordFailure(std::move(error), test.input, result);
    else
      result.status =
          change && change->changesFile() ? Status::Changed : Status::Unchanged;
    result.commands = log.descriptions();
    return finish(change ? &*change : nullptr);
  };

  std::vector<const FoundTest *> order = startingOrder(tests);
  DeliveryQueue queue(observer);
  std::atomic<bool> failed = false;
  std::atomic<bool> isWorkLeft = false;
  pool.forEach(order.size(), [&](size_t turn) {
    std::optional<TestResult> result = work(*order[turn]);
    if (!result ||
        llvm::any_of(result->diagnostics, std::mem_fn(&Diagnostic::isError)))
      failed = true;
    else if (leavesWork(*result, schedule))
      isWorkLeft = true;
    queue.add(turn, std::move(result));
  });
  if (failed)
    return Verdict::Failure;
  return isWorkLeft ? Verdict::WorkLeft : Verdict::Done;
}

} // namespace recheck::batch
