#include "GateChecks.h"

#include "MatchChecks.h"
#include "Repeats.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/Parts.h"

namespace recheck::engine {
namespace {

std::string adviceFor(const filecheck::CallOptions &call, size_t callCount) {
  if (call.matchFullLines)
    return "generated checks cannot meet FileCheck's --match-full-lines";
  if (call.strictWhitespace)
    return "generated checks cannot meet FileCheck's --strict-whitespace";
  return callCount > 1 ? "--merge-prefixes may help, if RUN lines disagree; "
                         "--filter-out skips lines"
                       : "--filter-out skips lines";
}

/// Fails if lit would take a generated check for a directive. lit reads `RUN:`
/// anywhere, also in a check of a label or a string.
Error rejectNewDirectives(const Document &after, StringRef text) {
  Expected<std::vector<lit::Directive>> directives = lit::parseDirectives(text);
  if (!directives)
    return directives.takeError();
  for (const lit::Directive &directive : *directives)
    if (const Line &line = after.lines()[directive.line - 1];
        line.isAdded() && line.owner)
      return makeError(ErrorCode::CheckFails, after.placeOf(directive.line - 1),
                       "lit would take a generated check for a directive: '{}'",
                       line.text)
          .withHint("rename what it mentions, or skip it with --filter-out");
  return Error::success();
}

/// Runs the new text of a test, and reports the lines that fail.
class FinalVerificationRun {
public:
  FinalVerificationRun(const TestVersion &test, const Proposal &proposal,
                       const Contract &contract, const TestEnvironment &env)
      : test(test), proposal(proposal), after(proposal.after()),
        generation(proposal.generation()), basis(proposal.details().basis),
        contract(contract), env(env) {}

  Expected<Diagnostics> judge() {
    if (Error error = start()) {
      Diagnostic cause = toDiagnostics(std::move(error)).front();
      if (cause.code != ErrorCode::Skipped)
        return cause;
      return Diagnostics{makeWarning(
          wholeFile,
          "the test was not run, since lit would not run it here: {}",
          cause.message)};
    }
    if (runner && runner->verdictOfLit() == true)
      return Diagnostics();
    if (Error error = runLines())
      return error;
    if (proposal.details().heldBack)
      for (FileCheckJob &request : requests)
        request.mayFail = &proposal.details().heldBack->mayFail;
    Expected<std::vector<FailedCheck>> mismatches =
        matchChecks(after, requests, env);
    if (!mismatches)
      return mismatches.takeError();
    for (const FailedCheck &mismatch : *mismatches) {
      if (mismatch.isNew && proposal.changesFile())
        return refusalFor(mismatch);
      addFailure(mismatch.index ? *mismatch.index + 1
                                : mismatch.request->source->directive.line,
                 fmt::format("this {}check fails: {}",
                             isHandWritten(mismatch) ? "hand-written " : "",
                             mismatch.message));
    }
    if (runner && runner->verdictOfLit() == false && findings.empty() &&
        !proposal.details().heldBack) {
      // lit fails the test although recheck's own matching passes it, so the
      // suite's FileCheck must behave differently from LLVM's.
      for (const auto &request : requests)
        if (proposal.changesFile() &&
            generatedRunOf(*request.source) != nullptr)
          return makeError(ErrorCode::CheckFails,
                           after.placeOf(request.source->directive.line - 1),
                           "'{}' rejects the new checks",
                           request.source->program);
      addFailure(0, "lit fails the test");
    }
    return std::move(findings);
  }

private:
  /// Starts running the test's new text. Leaves `runner` null if all outputs
  /// can be reused from the run that the checks were generated from.
  Error start() {
    if (basis && basis->options().text == test.text) {
      runner = basis;
      return Error::success();
    }
    if (std::string reason = generation ? "" : reasonToSkip(test, env);
        !reason.empty())
      return skip(reason);
    if (Error error =
            planTest(test, env, {.skipsUnknownOptions = isFirstForScript()})
                .moveInto(plan))
      return error;
    sparesRuns =
        generation && basis && basis->hasIndependentLines() &&
        proposal.details().dependence == WhyEditMayChangeOutput::None &&
        !writesFirstChecks(proposal);
    bool hasCompiler = false;
    forEachCommand(plan, [&](lit::Command &command) {
      hasCompiler |= !command.role.empty();
    });
    // When standing in for one of LLVM's scripts, run nothing if no RUN line
    // has a compiler. In LLVM's tests of `update_test_body.py`, the RUN lines
    // call that script itself.
    if (contract.standsInForScript && !hasCompiler)
      plan = {};
    if (plan.obstacles.empty() &&
        llvm::all_of(plan.steps,
                     std::mem_fn(&lit::PipelineToRun::endsInFileCheck)) &&
        llvm::all_of(plan.calls, [&](const lit::CheckCall &call) {
          return call.hypothetical || earlierRunOf(call) != nullptr;
        }))
      return Error::success();
    return runTest(test, plan, env).moveInto(runner);
  }

  const lit::RunPlan &finalPlan() const {
    return runner ? runner->plan() : plan;
  }

  bool isFirstForScript() const {
    return generation &&
           generation->mode == ReasonForWritingChecks::FirstChecksAsScript;
  }

  /// The generated RUN line that has `call`; null if the call's checks are
  /// hand-written.
  const GeneratedRunLine *generatedRunOf(const lit::CheckCall &call) const {
    unsigned oldLine = after.lines()[call.directive.line - 1].number;
    for (const GeneratedRunLine &run :
         generation ? ArrayRef(generation->runs) : ArrayRef<GeneratedRunLine>())
      if (run.line == oldLine && run.prefixes == call.check.prefixes)
        return &run;
    return nullptr;
  }

  /// The earlier run whose output `call` can reuse; null if the call must run
  /// again. Only a generated RUN line of LLVM's own tools is reused, and only
  /// if its output cannot depend on the file's path or lines.
  const GeneratedRunLine *earlierRunOf(const lit::CheckCall &call) const {
    return sparesRuns ? generatedRunOf(call) : nullptr;
  }

  Error runLines() {
    std::vector<const lit::CheckCall *> calls;
    for (const lit::CheckCall &call : finalPlan().calls) {
      for (const std::string &option : call.check.unknownOptions)
        addFailure(call.directive.line,
                   fmt::format("FileCheck has no option '{}'", option));
      for (const std::string &option : call.check.newerOptions)
        if (!env.settings.toolchain->fileCheckTakes(option))
          return makeError(ErrorCode::BadInput,
                           after.placeOf(call.directive.line - 1),
                           "this FileCheck rejects '{}'", option)
              .withHint("{}",
                        option.starts_with("--check")
                            ? "before LLVM 23, a list needs --check-prefixes"
                            : "the option came with LLVM 23");
      if (const GeneratedRunLine *run = earlierRunOf(call)) {
        filecheck::CallOptions check = run->source->check;
        check.prefixes = call.check.prefixes;
        requests.push_back({&call, check, run->actualOutput->text});
      } else if (!call.hypothetical || (runner && generatedRunOf(call))) {
        calls.push_back(&call);
      }
    }
    if (!runner)
      return Error::success();
    for (auto [call, output] : llvm::zip(calls, runner->run(calls)))
      if (Error error = addOutput(*call, *output))
        return error;
    bool hasNegatedCall =
        llvm::any_of(finalPlan().steps, [](const lit::PipelineToRun &step) {
          return llvm::any_of(step.pipeline.commands, lit::isFileCheck);
        });
    if (proposal.changesFile() || !contract.judgesOnlyChecksOfUnchanged ||
        hasNegatedCall || !runner->hasIndependentLines())
      for (const Diagnostic &failure : runner->runOtherLines())
        if (Error error = addCommandFailure(failure))
          return error;
    return Error::success();
  }

  Error addOutput(const lit::CheckCall &call,
                  const exec::OutputForFileCheck &output) {
    if (!output.failure.empty())
      return call.hypothetical ? Error::success()
                               : addCommandFailure(output.failure.front());
    if (output.hasPassed)
      return Error::success();
    std::string checks = output.checks;
    if (call.readsTest())
      checks =
          call.checkedPart().empty()
              ? test.text
              : textOf(testfile::findPart(after.lines(), call.checkedPart()));
    if (std::string prefix = findUnusedPrefix(call.check, checks);
        !prefix.empty() &&
        (generatedRunOf(call) == nullptr || !proposal.changesFile()))
      addFailure(
          call.directive.line,
          fmt::format("FileCheck would fail: no check has the prefix '{}'",
                      prefix));
    if (call.readsTest()) {
      requests.push_back({&call, call.check, output.text});
      return Error::success();
    }
    auto failure = env.matcher.firstFailure(call.check, checks, output.text);
    if (!failure)
      return locate(failure.takeError(), call.directive.line);
    if (*failure)
      addFailure(call.directive.line,
                 fmt::format("this RUN line fails at line {} of {}: {}",
                             (*failure)->line,
                             lit::spellPlaceholders(call.otherCheckFile()),
                             (*failure)->message));
    return Error::success();
  }

  Error addCommandFailure(const Diagnostic &failure) {
    if (failure.code == ErrorCode::Interrupted)
      return failure;
    // The RUN line may succeed without reaching the call, as in `a ||
    // FileCheck`.
    if (failure.code == ErrorCode::Skipped)
      return Error::success();
    std::string excuse = excuseFor(failure, test, finalPlan(), env);
    bool hasRun = llvm::is_contained(
        {ErrorCode::ToolFailed, ErrorCode::ToolCrashed, ErrorCode::Limit},
        failure.code);
    bool isExcused = contract.standsInForScript
                         ? !hasRun || !excuse.empty()
                         : !proposal.changesFile() && !excuse.empty();
    if (!isExcused)
      addFailure(failure.place.line, "this RUN line fails: " + failure.message,
                 failure.hint);
    else if (failedLines.insert(failure.place.line).second)
      findings.push_back(makeWarning(
          failure.place,
          "this RUN line was not verified, since it cannot run here: {}",
          excuse.empty() ? failure.message : excuse));
    return Error::success();
  }

  /// Records a failure, at most one for each line. `line` is a line number in
  /// the final text, or 0 for the test as a whole.
  void addFailure(unsigned line, StringRef message, StringRef hint = "") {
    if (!failedLines.insert(line).second)
      return;
    Diagnostic failure = makeError(ErrorCode::CheckFails,
                                   line == 0 ? wholeFile : line, "{}", message);
    failure.hint = hint;
    if (hint.empty() && generation && !generation->runs.empty())
      failure.hint = generation->leftOut.empty()
                         ? "recheck does not generate this line; --mend may "
                           "repair it"
                         : "a plain update renews all generated checks";
    if (const auto &baseline = proposal.details().baseline;
        hint.empty() && baseline && baseline->writesBaseline &&
        !baseline->changesChecks())
      failure.hint = "it failed before your change, so update the test in a "
                     "commit of its own";
    // When recheck stands in for one of LLVM's update scripts, this failure is
    // only a warning, since the scripts do not verify the lines that they leave
    // unchanged.
    if (isFirstForScript() ||
        (contract.standsInForScript && !proposal.changesFile()))
      failure.severity = Severity::Warning;
    findings.push_back(std::move(failure));
  }

  /// Whether a person wrote the failing check. False for a generated check that
  /// `--function` or `--only-new` left as it was.
  bool isHandWritten(const FailedCheck &mismatch) const {
    // An edit that generates nothing, such as `rename-prefix`, cannot tell
    // which checks of a test with a header are hand-written.
    if (mismatch.isNew || (!generation && testfile::findHeader(test.text)))
      return false;
    if (!mismatch.index || generatedRunOf(*mismatch.request->source) == nullptr)
      return true;
    const Line &line = after.lines()[*mismatch.index];
    if (line.has(LineOwner::Role::Globals))
      return generation->leftOut.empty();
    return !line.has(LineOwner::Role::Unit) ||
           !generation->leftOut.contains(line.owner->unit);
  }

  Diagnostic refusalFor(const FailedCheck &mismatch) const {
    Diagnostic refusal = makeError(
        ErrorCode::NewCheckFails, after.placeOf(*mismatch.index),
        "a {} check would fail for the RUN line at line {}: {}: '{}'",
        generation ? "generated" : "new",
        after.placeOf(mismatch.request->source->directive.line - 1),
        mismatch.message,
        StringRef(after.lines()[*mismatch.index].text).trim().take_front(200));
    if (generation)
      refusal.hint =
          generation->leftOut.empty()
              ? adviceFor(mismatch.request->call, requests.size())
              : "update the whole test, whose functions may share variables";
    return refusal;
  }

  const TestVersion &test;
  const Proposal &proposal;
  const Document &after;
  const std::optional<OriginOfGeneratedChecks> &generation;
  const std::shared_ptr<exec::Runner> &basis;
  const Contract &contract;
  const TestEnvironment &env;

  lit::RunPlan plan;
  std::shared_ptr<exec::Runner> runner;
  bool sparesRuns = false;
  std::vector<FileCheckJob> requests;
  Diagnostics findings;
  std::set<unsigned> failedLines;
};

} // namespace

Expected<Diagnostics> runFinalText(const TestVersion &test,
                                   const Proposal &proposal,
                                   const Contract &contract,
                                   const TestEnvironment &env) {
  if (Error error = proposal.changesFile()
                        ? rejectNewDirectives(proposal.after(), test.text)
                        : Error::success())
    return error;
  return FinalVerificationRun(test, proposal, contract, env).judge();
}

} // namespace recheck::engine
