#include "recheck/engine/Driver.h"

#include "Repeats.h"
#include "recheck/support/Interrupt.h"

namespace recheck::engine {
namespace {

/// The most rounds in which a test is updated again from its own result, until
/// the text stops changing. Two rounds let line numbers in the output settle.
/// Two more show that the output depends on something else, such as the test's
/// path, and the rest settle the regexes written for the varying text.
constexpr unsigned maxRounds = 7;

Diagnostic neverSettles(const Proposal &last, const Proposal &earlier) {
  if (!last.generation())
    return makeError(ErrorCode::Unstable,
                     earlier.after().placeOf(
                         std::max(last.lineEdits().front().line, 1U) - 1),
                     "the output differs from run to run, or depends on the "
                     "test's lines or folder, so this check does not settle")
        .withHint("write a pattern for the part that varies");
  if (last.details().dependence == WhyEditMayChangeOutput::OnLines)
    return makeError(ErrorCode::Unstable, wholeFile,
                     "the checks move the lines that they describe, and do not "
                     "settle")
        .withHint("--include-generated-funcs puts them at the end");
  ArrayRef<Line> olds = last.before().lines();
  ArrayRef<Line> news = last.after().lines();
  const Line *is =
      std::ranges::mismatch(olds, news, {}, &Line::text, &Line::text).in2;
  return makeError(
             ErrorCode::Unstable, wholeFile,
             "the output differs from one copy of the test to the next, "
             "in a way that no pattern covers: '{}'",
             is == news.end() ? "" : StringRef(is->text).trim().take_front(200))
      .withHint("--filter-out skips lines, and --check-globals none skips what "
                "lies outside functions");
}

class TestEditDriver {
public:
  TestEditDriver(const TestBeforeEdit &original, bool named,
                 const EditTask &task, const TestEnvironment &env,
                 EditOutcome &outcome, bool mayBeUnordered)
      : original(original), task(task), env(env), outcome(outcome),
        proposal(outcome.proposal),
        test{original.path, original.bytes, named,
             original.storage == TestBeforeEdit::Storage::Disk} {
    test.mayBeUnordered = mayBeUnordered;
  }

  Error run() {
    std::optional<VerifiedTestText> approved;
    Error failure = task.edit(test, env).moveInto(proposal);
    if (!failure)
      failure = settleAndJudge().moveInto(approved);
    Diagnostics faults = toDiagnostics(std::move(failure));
    if (task.contract.changesOnlyFailing &&
        needsWordOfLit(approved ? approved->findings() : faults) &&
        passesRealLit(test, env)) {
      proposal = Proposal::unchanged(testfile::TestFile(test.text));
      return Error::success();
    }
    if (!approved)
      return toError(faults);
    if (task.filter && proposal->changesFile()) {
      std::optional<Proposal> part =
          task.filter(test.path, *proposal, env, outcome.findings);
      if (!part) {
        proposal = Proposal::unchanged(proposal->file());
        return Error::success();
      }
      // If the user accepts nothing, the file stays as it is, and its failing
      // checks need no further message.
      if (proposal = std::move(part); !proposal->changesFile())
        return Error::success();
      if (proposal->details().heldBack)
        if (Error error = judge().moveInto(approved))
          return error;
    }
    outcome.findings = approved->findings();
    if (!proposal->changesFile())
      return task.lastCheck ? task.lastCheck(*proposal) : Error::success();
    if (Error error = confirm(*proposal, test, task.contract, env))
      return error;
    if (Error error =
            task.lastCheck ? task.lastCheck(*proposal) : Error::success())
      return error;
    // Do not save after an interrupt, which may have cut the verification
    // short.
    if (interruptPending())
      return makeError(ErrorCode::Interrupted, wholeFile, "interrupted");
    return task.saves ? locate(save(*approved), wholeFile) : Error::success();
  }

private:
  /// Whether lit itself must run the test before it counts as failing. recheck
  /// runs a test in a private working folder, so one that fails there may still
  /// pass in the real folder. lit is not needed if generated checks are merely
  /// stale.
  bool needsWordOfLit(ArrayRef<Diagnostic> messages) const {
    const Diagnostic *error =
        llvm::find_if(messages, std::mem_fn(&Diagnostic::isError));
    if (error != messages.end())
      return !llvm::is_contained({ErrorCode::Skipped, ErrorCode::NotATest,
                                  ErrorCode::Interrupted, ErrorCode::Limit,
                                  ErrorCode::VerdictChanged},
                                 error->code);
    return proposal->changesFile() && !(proposal->generation() && firstRun &&
                                        firstRun->hasIndependentLines());
  }

  Expected<VerifiedTestText> settleAndJudge() {
    firstRun = proposal->details().basis;
    WhyEditMayChangeOutput dependence = proposal->details().dependence;
    if (dependence != WhyEditMayChangeOutput::OnLines &&
        dependence != WhyEditMayChangeOutput::OnPlace) {
      Expected<VerifiedTestText> approved = judge();
      if (approved || !proposal->changesFile() || !proposal->generation() ||
          !proposal->generation()->passesOnItsOutput)
        return approved;
      Diagnostics refusal = toDiagnostics(approved.takeError());
      if (refusal.front().code != ErrorCode::NewCheckFails)
        return toError(refusal);
      // The new checks match the output that they were generated from, but
      // failed unexpectedly when the new text was run. Give up if the output is
      // random. Otherwise it depends on the file's path or lines, and more
      // rounds may settle it.
      if (Error error = requireSteadyFailure(*proposal, test, env))
        return error;
    }
    if (Error error = settle())
      return error;
    return judge();
  }

  /// Applies the edit to its own result, each time in another folder, until the
  /// text stops changing.
  Error settle() {
    TestVersion next{test.path, "", test.named, /*isOnDisk=*/false};
    next.mayBeUnordered = test.mayBeUnordered;
    std::string firstText = proposal->text();
    for (unsigned round = 1; proposal->changesFile(); ++round) {
      next.text = proposal->text();
      next.variant = (round % 3) + 1;
      next.earlier = &*proposal;
      Expected<Proposal> step = task.edit(next, env);
      if (!step)
        return locateInFile(step.takeError(), *proposal);
      if (step->changesFile() && round == maxRounds)
        return neverSettles(*step, *proposal);
      // If the text keeps changing and moved lines do not explain that, the
      // output depends on the test's folder. The next rounds then write a
      // pattern for the part that differs.
      next.hidesVariation |=
          proposal->details().dependence != WhyEditMayChangeOutput::OnLines ||
          round > 2;
      proposal = proposal->followedBy(*step);
      if (!step->changesFile())
        break;
    }
    if (!proposal->changesFile())
      proposal = proposal->with(
          [&](Proposal::Details &details) { details.basis = firstRun; });
    else if (proposal->text() != firstText && test.isOnDisk && firstRun)
      return requireHoldsAtHome(*proposal, test, *firstRun, env);
    return Error::success();
  }

  Expected<VerifiedTestText> judge() const {
    Expected<VerifiedTestText> approved =
        gate(original, *proposal, task.contract, env);
    Diagnostics messages =
        approved ? approved->findings() : toDiagnostics(approved.takeError());
    if (task.explain)
      for (Diagnostic &message : messages)
        task.explain(*proposal, message);
    if (!approved)
      return toError(messages);
    return approved->withFindings(std::move(messages));
  }

  const TestBeforeEdit &original;
  const EditTask &task;
  const TestEnvironment &env;
  EditOutcome &outcome;
  std::optional<Proposal> &proposal;
  TestVersion test;
  /// The first run, of the test as it is on disk.
  std::shared_ptr<exec::Runner> firstRun;
};

} // namespace

Error drive(const TestBeforeEdit &original, bool named, const EditTask &task,
            const TestEnvironment &env, EditOutcome &outcome) {
  Diagnostics failure =
      toDiagnostics(TestEditDriver(original, named, task, env, outcome,
                                   /*mayBeUnordered=*/false)
                        .run());
  if (failure.empty() || failure.front().code != ErrorCode::Unstable ||
      task.filter)
    return toError(failure);
  // The output varies between runs, so try again and allow `-DAG` checks, in
  // case only the order of some lines varies. This second try counts only if it
  // adds such checks, since it could otherwise succeed by mere luck.
  EditOutcome second;
  EditTask regrouping = task;
  regrouping.lastCheck = [&](const Proposal &proposal) -> Error {
    if (StringRef(proposal.text()).count("-DAG:") <=
        StringRef(original.bytes).count("-DAG:"))
      return toError(failure);
    return task.lastCheck ? task.lastCheck(proposal) : Error::success();
  };
  if (llvm::errorToBool(TestEditDriver(original, named, regrouping, env, second,
                                       /*mayBeUnordered=*/true)
                            .run()))
    return toError(failure);
  outcome = std::move(second);
  return Error::success();
}

} // namespace recheck::engine
