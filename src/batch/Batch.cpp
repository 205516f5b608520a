#include "recheck/batch/Batch.h"
#include "TestEnvironments.h"

#include "recheck/batch/ResultCache.h"
#include "recheck/engine/Gate.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Threading.h"

#include <atomic>
#include <mutex>

namespace recheck::batch {
namespace {

using Status = TestResult::Status;

/// Tests whose estimated cost (weight) is below this keep their order and are
/// not started early, since they end too soon to delay the batch.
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

/// Groups of tests that can run side by side, one group after another. A test
/// is given by its turn, which is its index in the starting order.
using Rounds = std::vector<llvm::SmallVector<size_t>>;

/// Puts each test in a later round than the tests that it reads. Those that
/// read each other share the last round.
Rounds groupByDependence(ArrayRef<const FoundTest *> order) {
  llvm::StringSet<> waiting;
  llvm::SmallVector<size_t> turns;
  for (auto [turn, test] : llvm::enumerate(order)) {
    waiting.insert(absolutePath(test->input.path));
    turns.push_back(turn);
  }
  Rounds rounds;
  while (!turns.empty()) {
    auto ready = std::ranges::stable_partition(turns, [&](size_t turn) {
      return llvm::any_of(order[turn]->filesRead, [&](const std::string &file) {
        return waiting.contains(file) &&
               file != absolutePath(order[turn]->input.path);
      });
    });
    size_t *first = ready.empty() ? turns.begin() : ready.begin();
    for (size_t turn : rounds.emplace_back(first, turns.end()))
      waiting.erase(absolutePath(order[turn]->input.path));
    turns.erase(first, turns.end());
  }
  return rounds;
}

/// Hands results to the observer in the tests' starting order, holding each
/// result back until all earlier ones are out.
class InOrderResultQueue {
public:
  explicit InOrderResultQueue(BatchObserver &observer) : observer(observer) {}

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

/// Records `error` in `result`. Some errors only say that the test is skipped
/// or is no test, and those do not count as a failure.
void recordFailure(Error error, const TestToProcess &input,
                   TestResult &result) {
  result.status = Status::Failed;
  // Drop the warnings about lost checks. The file is not written, so no check
  // is lost.
  std::erase_if(result.diagnostics, [](const Diagnostic &note) {
    return note.code == ErrorCode::ChecksLost;
  });
  for (Diagnostic &diagnostic : toDiagnostics(std::move(error))) {
    if (diagnostic.code == ErrorCode::NotATest) {
      result.status = Status::Ignored;
    } else if (diagnostic.code == ErrorCode::Skipped) {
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

bool hasErrors(const TestResult &result) {
  return llvm::any_of(result.diagnostics, std::mem_fn(&Diagnostic::isError));
}

bool isFoundByRunning(const Diagnostic &failure) {
  using enum ErrorCode;
  return llvm::is_contained({ToolFailed, ToolCrashed, CheckFails, NewCheckFails,
                             ChecksLost, Unstable},
                            failure.code);
}

/// Runs the edit on one test, and records the outcome in `result`. Gives the
/// proposed change if the test's text changes, or if some of its changes are
/// held back and not written.
std::optional<edits::Proposal> takeSteps(const TestToProcess &input,
                                         std::string bytes,
                                         const engine::EditTask &task,
                                         const engine::TestEnvironment &env,
                                         TestResult &result) {
  using enum engine::TestBeforeEdit::Storage;
  engine::EditOutcome outcome;
  engine::TestBeforeEdit original{input.path, std::move(bytes),
                                  input.contents ? Elsewhere : Disk};
  Diagnostics failure =
      toDiagnostics(drive(original, input.named, task, env, outcome));
  std::optional<edits::Proposal> &proposal = outcome.proposal;
  if (proposal) {
    result.diagnostics = proposal->details().notes;
    result.compilers = edits::compilersOf(*proposal, env);
  }
  // Mending (fixing only the failing checks) generates no checks, so the
  // proposal names no compilers. Take the compilers from the RUN lines.
  if (task.contract.changesOnlyFailing && result.compilers.empty() &&
      (failure.empty() || isFoundByRunning(failure.front())))
    result.compilers = edits::compilersOf(
        {input.path, original.bytes, input.named, !input.contents}, env);
  if (!failure.empty()) {
    recordFailure(toError(failure), input, result);
    if (failure.front().code == ErrorCode::CheckFails)
      llvm::append_range(result.diagnostics,
                         edits::warnAboutUnintended(result.compilers, env));
    return std::nullopt;
  }
  llvm::append_range(result.diagnostics, outcome.findings);
  if (const auto &comparison = proposal->details().baseline)
    result.unnoticed = comparison->unnoticed;
  result.holdsBack = proposal->details().heldBack.has_value();
  if (!proposal->changesFile()) {
    result.status = hasErrors(result) ? Status::Failed : Status::Unchanged;
    return result.holdsBack ? std::move(proposal) : std::nullopt;
  }
  result.status = Status::Changed;
  llvm::append_range(result.diagnostics,
                     edits::warnAboutUnintended(result.compilers, env));
  // List the changed lines one by one only if hand-written checks were edited
  // and none were regenerated.
  if (proposal->details().editsHandWritten && !proposal->generation())
    result.mends = proposal->lineEdits();
  return std::move(proposal);
}

/// Handles one test at a time: recalls its result from the cache, or runs it.
/// The methods give no result after an interrupt, which may have ended the
/// test's compilers.
struct TestWorker {
  std::optional<TestResult> handle(const FoundTest &test) const {
    const TestToProcess &input = test.input;
    if (test.settled || interruptPending())
      return finish(test, test.settled ? *test.settled : TestResult());
    Expected<const engine::SuiteSettings *> settings =
        resolver.settingsFor(input.path);
    if (!settings)
      return fail(test, settings.takeError());
    Expected<std::string> bytes =
        input.contents ? *input.contents : readFile(input.path);
    if (!bytes)
      return fail(test, locate(bytes.takeError(), wholeFile));
    if (schedule.cache == nullptr)
      return run(test, std::move(*bytes), **settings);
    return recallOrRun(test, std::move(*bytes), **settings, *schedule.cache);
  }

  std::optional<TestResult> recallOrRun(const FoundTest &test,
                                        std::string bytes,
                                        const engine::SuiteSettings &settings,
                                        ResultCache &cache) const {
    auto log = [&](TestResult &result, std::string line) {
      if (schedule.logsCommands)
        result.commands.push_back(std::move(line));
    };
    ResultCache::Key key = cache.keyOf(test.input, bytes, settings);
    if (std::optional<std::string> cachedRecord = cache.find(key))
      if (std::optional<TestResult> result =
              observer.recall(test, *cachedRecord)) {
        log(*result, "the result is from the cache");
        return result;
      }

    if (!schedule.fillsCache)
      return run(test, std::move(bytes), settings);
    FileDependencies dependencies(cache.watcher);
    std::string cachedRecord;
    std::optional<TestResult> result =
        run(test, std::move(bytes), settings, &dependencies, &cachedRecord);
    if (result && !cachedRecord.empty())
      if (Error error = cache.store(key, dependencies, cachedRecord))
        log(*result, "not cached: " + toString(std::move(error)));
    return result;
  }

  std::optional<TestResult> run(const FoundTest &test, std::string bytes,
                                const engine::SuiteSettings &settings,
                                FileDependencies *dependencies = nullptr,
                                std::string *cachedRecord = nullptr) const {
    exec::LoggingExecutor log(executor);
    filecheck::Matcher matcher(schedule.timeout);
    CurrentAndBaselineEnvironments environments(
        {catalog, settings, schedule.logsCommands ? log : executor, pool,
         matcher, schedule.timeout, task.contract.standsInForScript},
        dependencies, schedule.cache, task.usesBaselineTools);
    TestResult result{test.input.path};
    std::optional<edits::Proposal> change = takeSteps(
        test.input, std::move(bytes), task, environments.forEdit(), result);
    environments.addBaselineFiles();
    result.commands = log.descriptions();
    // Do not cache a failure, or a result that writes the test. Each write must
    // be verified first, so it must never come from the cache.
    if (hasErrors(result) || (result.status == Status::Changed && task.saves))
      cachedRecord = nullptr;
    if (!change)
      return finish(test, std::move(result), nullptr, cachedRecord);
    ProposedTestChange made{*change, environments.forEdit()};
    return finish(test, std::move(result), &made, cachedRecord);
  }

  std::optional<TestResult> fail(const FoundTest &test, Error error) const {
    TestResult result{test.input.path};
    recordFailure(std::move(error), test.input, result);
    return finish(test, std::move(result));
  }

  std::optional<TestResult> finish(const FoundTest &test, TestResult result,
                                   const ProposedTestChange *change = nullptr,
                                   std::string *cachedRecord = nullptr) const {
    if (interruptPending() && change == nullptr)
      return std::nullopt;
    observer.finished(test, result, change, cachedRecord);
    return result;
  }

  const engine::EditTask &task;
  const BatchOptions &schedule;
  config::SettingsResolver &resolver;
  const kinds::TestKindCatalog &catalog;
  exec::Executor &executor;
  BatchObserver &observer;
  WorkerPool &pool;
};

bool leavesWork(const TestResult &result, const engine::EditTask &task) {
  return result.holdsBack || (result.status == Status::Changed && !task.saves);
}

} // namespace

Diagnostics consultLit(std::vector<FoundTest> &tests,
                       config::SettingsResolver &resolver) {
  std::vector<config::PossibleTestFile> candidates;
  for (const FoundTest &test : tests)
    if (!test.settled)
      candidates.push_back({test.input.path, test.input.foundUnder});
  config::FilesThatLitExcludes verdicts = resolver.consultLit(candidates);
  std::vector<FoundTest> kept;
  size_t next = 0;
  for (FoundTest &test : tests)
    if (test.settled || !verdicts.passedOver[next++])
      kept.push_back(std::move(test));
  tests = std::move(kept);
  return std::move(verdicts.notes);
}

BatchExitStatus runTests(ArrayRef<FoundTest> tests,
                         const engine::EditTask &task,
                         const BatchOptions &schedule,
                         config::SettingsResolver &resolver,
                         const kinds::TestKindCatalog &catalog,
                         exec::Executor &executor, BatchObserver &observer) {
  WorkerPool pool(schedule.jobs != 0
                      ? schedule.jobs
                      : llvm::hardware_concurrency().compute_thread_count());

  TestWorker worker{task,     schedule, resolver, catalog,
                    executor, observer, pool};
  std::vector<const FoundTest *> order = startingOrder(tests);
  InOrderResultQueue queue(observer);
  std::atomic<bool> failed = false;
  std::atomic<bool> isWorkLeft = false;
  auto finish = [&](size_t turn) {
    std::optional<TestResult> result = worker.handle(*order[turn]);
    if (!result || hasErrors(*result))
      failed = true;
    else if (leavesWork(*result, task))
      isWorkLeft = true;
    queue.add(turn, std::move(result));
  };
  // A test that includes another one of the batch must see that one's new text.
  for (ArrayRef<size_t> turns :
       task.saves &&tests.size() > 1
           ? groupByDependence(order)
           : Rounds{llvm::to_vector_of<size_t>(llvm::seq(order.size()))})
    pool.forEach(turns.size(), [&](size_t index) { finish(turns[index]); });
  if (failed)
    return BatchExitStatus::Failure;
  return isWorkLeft ? BatchExitStatus::WorkLeft : BatchExitStatus::Done;
}

} // namespace recheck::batch
