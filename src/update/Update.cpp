#include "recheck/update/Update.h"

#include "recheck/support/Files.h"
#include "recheck/update/Rebase.h"
#include "recheck/update/Round.h"

namespace recheck {
namespace {

using Status = TestResult::Status;

/// Checks settle in the second round unless their number depends on where
/// they stand.
constexpr unsigned maxRounds = 4;

void fail(TestResult &result, Error error) {
  llvm::append_range(result.diagnostics, toDiagnostics(std::move(error)));
  result.status = Status::Failed;
  result.oldText.clear();
  result.newText.clear();
}

/// Regenerates from the new text until it stays as it is.
Error settle(const TestInput &input, const UpdateOptions &options,
             const Settings &settings, WorkerPool &pool, TestResult &result) {
  UpdateOptions plain{.function = options.function,
                      .timeout = options.timeout,
                      .dropIn = options.dropIn};
  for (unsigned count = 1; count < maxRounds; ++count) {
    TestInput draft{input.path, input.named, result.newText};
    TestResult next;
    Expected<RoundOutcome> outcome =
        runRound(draft, plain, settings, pool, next);
    if (!outcome)
      return outcome.takeError();
    if (next.status == Status::Changed)
      result.newText = std::move(next.newText);
    if (*outcome == RoundOutcome::Settled)
      return Error::success();
  }
  return makeError(
             Code::BadInput, wholeFile,
             "the checks move the lines that they describe, and do not settle")
      .withHint("--include-generated-funcs puts them at the end");
}

TestResult runRounds(const TestInput &input, const UpdateOptions &options,
                     const Settings &settings, WorkerPool &pool,
                     std::vector<unsigned> *keptLines) {
  TestResult result{.path = input.path};
  RoundOutcome outcome = RoundOutcome::Settled;
  Error error = runRound(input, options, settings, pool, result, keptLines)
                    .moveInto(outcome);
  if (!error && outcome == RoundOutcome::Unsettled)
    error = settle(input, options, settings, pool, result);
  if (error)
    fail(result, std::move(error));
  else if (result.status == Status::Changed && result.newText == result.oldText)
    result.status = Status::Unchanged;
  return result;
}

} // namespace

bool TestResult::hasErrors() const {
  return llvm::any_of(diagnostics, [](const Diagnostic &diagnostic) {
    return diagnostic.severity == Severity::Error;
  });
}

TestResult regenerate(const TestInput &input, const UpdateOptions &options,
                      const Settings &settings, WorkerPool &pool) {
  std::optional<TestResult> resolved =
      resolveConflicts(input, options,
                       [&](const TestInput &side, const UpdateOptions &merged,
                           std::vector<unsigned> &kept) {
                         return runRounds(side, merged, settings, pool, &kept);
                       });
  return resolved ? std::move(*resolved)
                  : runRounds(input, options, settings, pool, nullptr);
}

void save(TestResult &result) {
  if (result.status != Status::Changed)
    return;
  if (Error error = replaceFile(result.path, result.oldText, result.newText))
    fail(result, std::move(error));
}

} // namespace recheck
