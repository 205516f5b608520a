#include "Repeats.h"

#include "MatchChecks.h"
#include "recheck/exec/Programs.h"

#include <atomic>

namespace recheck::engine {
namespace {

using Clock = std::chrono::steady_clock;

// How many times a test is run to confirm its new checks, including the usual
// verification. If the output takes two forms equally often, the checks pass n
// runs with a chance of 1 in 2^n.

/// One run is enough for opt and llc, whose output varies in about one test of
/// 10,000.
constexpr unsigned runsOfLlvmTool = 1;
/// A test whose failing checks were fixed in place (mended) gets more runs. It
/// may have failed only because its output varies, so varying output is some
/// twenty times as likely there.
constexpr unsigned runsOfMendedLlvmTool = 4;
/// MLIR's tools get more runs, since their output varies in about one test of
/// 100.
constexpr unsigned runsOfMlirTool = 8;
constexpr unsigned runsOfUnknownTool = 12;

/// Once the repeated runs of a test have taken this long, no more are started
/// than `runsOfSlowTool` in all.
constexpr std::chrono::seconds patience{10};
constexpr unsigned runsOfSlowTool = 4;

/// Whether a RUN line that already had checks gets its first ones for output
/// that often varies between runs, such as the globals. Passes often add
/// globals in the order of a hash table, and authors then delete those checks
/// by hand.
bool addsChecksThatOftenVary(const Proposal &proposal) {
  const std::optional<OriginOfGeneratedChecks> &generation =
      proposal.generation();
  return generation && !generation->observed->setup.testKind->isFrontend &&
         llvm::any_of(generation->runs, [&](const GeneratedRunLine &run) {
           auto count = [&](const Document &document, const auto &prefixes) {
             return llvm::count_if(document.checksOf(prefixes),
                                   [&](const testfile::Check *check) {
                                     return run.format->oftenVaries(*check);
                                   });
           };
           return !proposal.before().checksOf(run.oldPrefixes).empty() &&
                  count(proposal.before(), run.oldPrefixes) == 0 &&
                  count(proposal.after(), run.prefixes) > 1;
         });
}

unsigned countRuns(const Proposal &proposal, const Contract &contract,
                   const TestEnvironment &env) {
  bool mends = proposal.details().editsHandWritten;
  if (contract.replacesHandWritten || addsChecksThatOftenVary(proposal))
    return runsOfUnknownTool;
  if (!mends && !writesFirstChecks(proposal))
    return 1;
  const std::shared_ptr<exec::Runner> &basis = proposal.details().basis;
  exec::Toolchain &toolchain = *env.settings.toolchain;
  if (!basis || basis->verdictOfLit() ||
      hasUnknownProgram(basis->plan(), toolchain))
    return runsOfUnknownTool;
  if (hasMlirTool(basis->plan(), toolchain))
    return runsOfMlirTool;
  return mends ? runsOfMendedLlvmTool : runsOfLlvmTool;
}

/// The first check that `proposal` writes and that fails on the outputs of
/// `runner`; null if there is none.
Expected<const Line *> findFailure(const Proposal &proposal,
                                   exec::Runner &runner,
                                   const TestEnvironment &env) {
  // The suite's FileCheck may accept what LLVM's does not.
  if (runner.verdictOfLit() == true)
    return nullptr;
  std::vector<const lit::CheckCall *> calls;
  for (const lit::CheckCall &call : runner.plan().calls)
    if (call.readsTest() && !call.hypothetical &&
        llvm::any_of(proposal.runs(), [&](const FileCheckCallSummary &run) {
          return run.prefixes == call.check.prefixes;
        }))
      calls.push_back(&call);
  std::vector<FileCheckJob> requests;
  for (auto [call, output] : llvm::zip(calls, runner.run(calls))) {
    if (output->failure.empty())
      requests.push_back({call, call->check, output->text});
    else if (output->failure.front().code != ErrorCode::Skipped)
      return toError(output->failure);
  }
  const Document &after = proposal.after();
  Expected<std::vector<FailedCheck>> mismatches =
      matchChecks(after, requests, env);
  if (!mismatches)
    return mismatches.takeError();
  // A mended test must pass as a whole, so every failing check counts, and not
  // only the edited ones.
  bool ownsAll =
      proposal.details().editsHandWritten && !proposal.details().heldBack;
  for (const FailedCheck &mismatch : *mismatches) {
    size_t index = mismatch.index.value_or(0);
    const Line &line = after.lines()[index];
    if (mismatch.isNew || ownsAll ||
        (mismatch.index && proposal.details().editsHandWritten &&
         line.text != proposal.before().lines()[line.number - 1].text))
      return &line;
  }
  return nullptr;
}

Expected<const Line *> findFailureOn(StringRef text, const Proposal &proposal,
                                     const TestVersion &test,
                                     const TestEnvironment &env) {
  Expected<std::shared_ptr<exec::Runner>> runner = runTest(
      {test.path, text.str(), test.named, /*isOnDisk=*/false, /*variant=*/1},
      env);
  if (!runner)
    return runner.takeError();
  return findFailure(proposal, **runner, env);
}

struct OutcomeOfRepeatedRuns {
  /// A check that has failed in some run.
  std::atomic<const Line *> failure = nullptr;
  std::atomic<bool> hasPassed = false;
};

/// Runs the test's new text up to `count` times in parallel, until `isEnough`
/// returns true. Records in `tally` whether the new checks passed or failed.
Error repeat(unsigned count, const Proposal &proposal, const TestVersion &test,
             const TestEnvironment &env, OutcomeOfRepeatedRuns &tally,
             function_ref<bool()> isEnough) {
  Clock::time_point deadline = Clock::now() + patience;
  Error error = env.pool.tryEach(count, [&](size_t index) -> Error {
    if (isEnough() || (index + 1 >= runsOfSlowTool && Clock::now() > deadline))
      return Error::success();
    Expected<const Line *> failure =
        findFailureOn(proposal.text(), proposal, test, env);
    if (!failure)
      return failure.takeError();
    if (*failure == nullptr)
      tally.hasPassed = true;
    else
      tally.failure = *failure;
    return Error::success();
  });
  return locateInFile(std::move(error), proposal);
}

Diagnostic refuse(const Line *line, StringRef reason,
                  const Proposal &proposal) {
  const Document &after = proposal.after();
  if (line == nullptr)
    return makeError(ErrorCode::Unstable, wholeFile, "{}", reason);
  return makeError(ErrorCode::Unstable,
                   after.placeOf(line - after.lines().data()), "{}: '{}'",
                   reason, StringRef(line->text).trim().take_front(200));
}

Diagnostic failsAtRandom(const Line *line, const Proposal &proposal) {
  return refuse(line,
                "the output differs from run to run, so this check would fail "
                "at random",
                proposal)
      .withHint("{}", proposal.generation()
                          ? "--filter-out skips lines, --check-globals smart "
                            "most globals, and --function NAME other functions"
                          : "write a pattern for the part that varies");
}

} // namespace

bool writesFirstChecks(const Proposal &proposal) {
  auto checksAnything = [](const Document &document, const auto &prefixes) {
    return llvm::any_of(document.checksOf(prefixes),
                        std::mem_fn(&testfile::Check::hasContent));
  };
  const std::optional<OriginOfGeneratedChecks> &generation =
      proposal.generation();
  return generation &&
         (generation->mode != ReasonForWritingChecks::Update ||
          llvm::any_of(generation->runs, [&](const GeneratedRunLine &run) {
            return !checksAnything(proposal.before(), run.oldPrefixes) &&
                   checksAnything(proposal.after(), run.prefixes);
          }));
}

Error confirm(const Proposal &proposal, const TestVersion &test,
              const Contract &contract, const TestEnvironment &env) {
  OutcomeOfRepeatedRuns tally;
  if (Error error =
          repeat(countRuns(proposal, contract, env) - 1, proposal, test, env,
                 tally, [&] { return tally.failure != nullptr; }))
    return error;
  if (tally.failure != nullptr)
    return failsAtRandom(tally.failure, proposal);
  return Error::success();
}

Error requireSteadyFailure(const Proposal &proposal, const TestVersion &test,
                           const TestEnvironment &env) {
  OutcomeOfRepeatedRuns tally;
  if (Error error = repeat(runsOfUnknownTool, proposal, test, env, tally, [&] {
        return tally.hasPassed && tally.failure != nullptr;
      }))
    return error;
  if (tally.hasPassed)
    return failsAtRandom(tally.failure, proposal);
  return Error::success();
}

Error requireHoldsAtHome(const Proposal &proposal, const TestVersion &test,
                         exec::Runner &home, const TestEnvironment &env) {
  Expected<const Line *> atHome = findFailure(proposal, home, env);
  if (!atHome || *atHome == nullptr)
    return atHome.takeError();
  // The checks fail on the old text's output in the real folder. That may be
  // due to the new text, as when it moves lines. So blame the folder only if
  // the checks pass on the old text's output in a temporary copy of the folder.
  Expected<const Line *> elsewhere =
      findFailureOn(test.text, proposal, test, env);
  if (!elsewhere || *elsewhere != nullptr)
    return elsewhere.takeError();
  return refuse(*atHome,
                "the output in the test's own folder differs from that in any "
                "other, so no check fits both",
                proposal)
      .withHint("--filter-out skips lines");
}

} // namespace recheck::engine
