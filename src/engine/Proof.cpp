#include "Proof.h"

#include "Impact.h"
#include "Verify.h"
#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/Header.h"

namespace recheck::engine {
namespace {

std::string adviceFor(const filecheck::Call &call, size_t callCount) {
  if (call.matchFullLines)
    return "generated checks cannot meet FileCheck's --match-full-lines";
  if (call.strictWhitespace)
    return "generated checks cannot meet FileCheck's --strict-whitespace";
  return callCount > 1 ? "--merge-prefixes may help, if RUN lines disagree; "
                         "--filter-out skips lines"
                       : "--filter-out skips lines";
}

/// Whether the RUN line fails if that step does, and no call shows it.
bool judgesByItself(ArrayRef<lit::Step> steps, size_t index) {
  using enum lit::Pipeline::Then;
  const lit::Step &step = steps[index];
  // A `not FileCheck` stays in its step, and is no call.
  if (step.hypothetical ||
      (step.endsInFileCheck &&
       llvm::none_of(step.pipeline.commands, lit::isFileCheck)))
    return false;
  while (steps[index].pipeline.then == IfSucceeded)
    ++index;
  return steps[index].pipeline.then == End;
}

class Prover {
public:
  Prover(const Test &test, const Proposal &proposal, const Workbench &bench,
         lit::Plan plan)
      : test(test), proposal(proposal), after(proposal.after()), bench(bench),
        plan(std::move(plan)) {}

  Expected<Diagnostics> prove() {
    for (const lit::CheckCall &call : plan.calls)
      for (const std::string &option : call.check.unknownOptions)
        addFailure(call.directive.line - 1,
                   fmt::format("FileCheck has no option '{}'", option));
    choose();
    if (Error error = runMissing())
      return error;
    for (const Verification &verification : verifications)
      if (std::string prefix = findUnusedPrefix(after, verification.call);
          !prefix.empty() && !isGenerated(*verification.source))
        addFailure(
            verification.source->directive.line - 1,
            fmt::format("FileCheck would fail: no check has the prefix '{}'",
                        prefix));
    for (Verification &verification : verifications)
      verification.mayFail =
          proposal.remainder ? &proposal.remainder->mayFail : nullptr;
    auto mismatches = verify(after, verifications, bench);
    if (!mismatches)
      return mismatches.takeError();
    for (const Mismatch &mismatch : *mismatches) {
      if (mismatch.isNew)
        return refusalFor(mismatch);
      addFailure(mismatch.index.value_or(
                     mismatch.verification->source->directive.line - 1),
                 fmt::format("this {}check fails: {}",
                             isHandWritten(mismatch) ? "hand-written " : "",
                             mismatch.message));
    }
    if (proposal.mustPass)
      if (Error error = toError(findings))
        return error;
    return std::move(findings);
  }

private:
  /// The call's line in the file, which is not the one in the new text.
  unsigned oldLineOf(const lit::CheckCall &call) const {
    return after.lines()[call.directive.line - 1].number;
  }

  bool isGenerated(const lit::CheckCall &call) const {
    return proposal.generation &&
           llvm::any_of(proposal.generation->runs, [&](const Run &run) {
             return run.line == oldLineOf(call) &&
                    run.prefixes == call.check.prefixes;
           });
  }

  /// False for a generated check that `--function` or `--only-new` left as it
  /// was.
  bool isHandWritten(const Mismatch &mismatch) const {
    // An edit that generates nothing cannot tell.
    if (!proposal.generation && testfile::findHeader(test.text))
      return false;
    if (!mismatch.index || !isGenerated(*mismatch.verification->source))
      return true;
    const Line &line = after.lines()[*mismatch.index];
    const std::set<UnitId> &leftOut = proposal.generation->leftOut;
    if (line.has(Owner::Role::Globals))
      return leftOut.empty();
    return !line.has(Owner::Role::Unit) || !leftOut.contains(line.owner->unit);
  }

  /// LLVM's tests of `update_test_body.py` call it on their own RUN lines.
  bool mayRun(const lit::Step &step) const {
    return !bench.asScript || proposal.generation ||
           llvm::any_of(step.pipeline.commands,
                        [](const lit::Command &command) {
                          return !command.role.empty();
                        });
  }

  /// Fills in the calls whose output is known, and those that have to run.
  void choose() {
    Impact impact(proposal.before(), after, plan, bench.catalog);
    // The compiler that made generated checks stale may have broken others.
    bool takesAll =
        proposal.mustPass || (proposal.generation && !bench.asScript) ||
        !testfile::findConflicts(proposal.file().bytes()).lines.empty();
    for (const lit::CheckCall &call : plan.calls) {
      bool isNeeded =
          proposal.provesEveryLine || impact.mayChangeOutputOf(call);
      if (!call.readsTest()) {
        if (isNeeded && !call.hypothetical)
          missing.push_back(call);
        continue;
      }
      if (!isNeeded && !takesAll && !isGenerated(call) &&
          !impact.changesChecksOf(call))
        continue;
      if (auto known = proposal.evidence.find(commandsOf(call, plan));
          known != proposal.evidence.end())
        verifications.push_back({&call, call.check, known->second});
      else if (!call.hypothetical)
        missing.push_back(call);
    }
    for (size_t index = 0; index < plan.steps.size(); ++index)
      if (judgesByItself(plan.steps, index) && mayRun(plan.steps[index]) &&
          (proposal.provesEveryLine || impact.mayFail(index)))
        missing.push_back(callOfStep(plan, index));
  }

  Error runMissing() {
    if (missing.empty())
      return Error::success();
    if (std::string reason = reasonToSkip(test, bench); !reason.empty()) {
      findings.push_back(makeWarning(
          wholeFile,
          "the test was not run, since lit would not run it here: {}", reason));
      return Error::success();
    }
    Expected<std::shared_ptr<Execution>> execution =
        Execution::start(test, plan, bench);
    if (!execution)
      return execution.takeError();
    auto calls = llvm::to_vector_of<const lit::CheckCall *>(
        llvm::make_pointer_range(missing));
    for (auto [call, output] : llvm::zip(calls, (*execution)->run(calls))) {
      if (!output->failure.empty()) {
        // A step behind a `||` need not be reached.
        if (output->failure.front().code == Code::Skipped &&
            call->check.checkFile.empty())
          continue;
        if (Error error = judgeFailure(output->failure.front()))
          return error;
      } else if (call->readsTest()) {
        verifications.push_back(
            {call, call->check, {*execution, &output->text}});
      } else if (Error error = matchOtherFile(*call, *output)) {
        return error;
      }
    }
    return Error::success();
  }

  Error matchOtherFile(const lit::CheckCall &call, const exec::Output &output) {
    if (call.otherCheckFile().empty())
      return Error::success();
    auto failure =
        bench.matcher.firstFailure(call.check, output.checks, output.text);
    if (!failure)
      return locate(failure.takeError(), call.directive.line);
    if (*failure)
      addFailure(call.directive.line - 1,
                 fmt::format("this RUN line fails at line {} of {}: {}",
                             (*failure)->line,
                             lit::spellPlaceholders(call.otherCheckFile()),
                             (*failure)->message));
    return Error::success();
  }

  Error judgeFailure(const Diagnostic &failure) {
    if (failure.code == Code::Interrupted)
      return failure;
    std::string excuse = excuseFor(failure, test, plan, bench);
    if (excuse.empty() &&
        llvm::is_contained({Code::ToolFailed, Code::ToolCrashed, Code::Limit},
                           failure.code))
      addFailure(failure.place.line - 1,
                 "this RUN line fails: " + failure.message);
    else
      findings.push_back(makeWarning(
          failure.place,
          "this RUN line was not verified, since it cannot run here: {}",
          excuse.empty() ? failure.message : excuse));
    return Error::success();
  }

  /// A failure at `index` among the new lines, which is not one of those added.
  void addFailure(size_t index, StringRef message) {
    // Unless it must pass, the file will be written, and the place is a new
    // one.
    unsigned line = proposal.mustPass ? after.placeOf(index) : index + 1;
    if (!failedLines.insert(line).second)
      return;
    Diagnostic failure = makeError(Code::CheckFails, line, "{}", message);
    if (proposal.generation && !proposal.generation->runs.empty())
      failure.hint = proposal.generation->leftOut.empty()
                         ? "the generated checks pass; mend this line by hand"
                         : "a plain update renews all generated checks";
    // Tools that drive the scripts give them tests that were never meant to
    // pass.
    if (bench.asScript && !proposal.mustPass && proposal.generation &&
        proposal.generation->occasion != Occasion::Update)
      failure.severity = Severity::Warning;
    findings.push_back(std::move(failure));
  }

  Diagnostic refusalFor(const Mismatch &mismatch) const {
    Diagnostic refusal = makeError(
        Code::CheckFails, after.placeOf(*mismatch.index),
        "a {} check would fail for the RUN line at line {}: {}: '{}'",
        proposal.generation ? "generated" : "new",
        oldLineOf(*mismatch.verification->source), mismatch.message,
        StringRef(after.lines()[*mismatch.index].text).trim().take_front(200));
    if (proposal.generation)
      refusal.hint =
          proposal.generation->leftOut.empty()
              ? adviceFor(mismatch.verification->call, verifications.size())
              : "update the whole test, whose functions may share variables";
    return refusal;
  }

  const Test &test;
  const Proposal &proposal;
  const Document &after;
  const Workbench &bench;
  lit::Plan plan;

  std::vector<lit::CheckCall> missing;
  std::vector<Verification> verifications;
  Diagnostics findings;
  std::set<unsigned> failedLines;
};

/// lit reads `RUN:` anywhere, also in a check of a label or a string.
Error rejectNewDirectives(const Document &after, StringRef text) {
  Expected<std::vector<lit::Directive>> directives = lit::parseDirectives(text);
  if (!directives)
    return directives.takeError();
  for (const lit::Directive &directive : *directives)
    if (const Line &line = after.lines()[directive.line - 1];
        line.isAdded() && line.owner)
      return makeError(Code::CheckFails, after.placeOf(directive.line - 1),
                       "lit would take a generated check for a directive: '{}'",
                       line.text)
          .withHint("rename what it mentions, or skip it with --filter-out");
  return Error::success();
}

} // namespace

Expected<Diagnostics> proveRunLines(const Test &test, const Proposal &proposal,
                                    const Workbench &bench) {
  if (Error error = rejectNewDirectives(proposal.after(), test.text))
    return error;
  Expected<lit::Plan> plan =
      planTest(test, bench,
               {.skipsUnknownOptions =
                    proposal.generation && proposal.generation->occasion ==
                                               Occasion::FirstChecksAsScript,
                .keepsOrder = proposal.provesEveryLine});
  if (!plan)
    return plan.takeError();
  return Prover(test, proposal, bench, std::move(*plan)).prove();
}

} // namespace recheck::engine
