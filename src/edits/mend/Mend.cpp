// Implements `--mend`: runs a test, has `mendChecks` repair its failing checks,
// and turns the result into a proposed change.
#include "recheck/edits/Mend.h"

#include "DagGroups.h"
#include "MendChecks.h"
#include "OtherDialect.h"
#include "verify/MendExpectations.h"

#include "recheck/engine/Baseline.h"
#include "recheck/engine/Model.h"
#include "recheck/formats/MachineSpecifics.h"
#include "recheck/formats/Warnings.h"
#include "recheck/languages/Expectations.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/Parts.h"
#include "recheck/testfile/VariableIndex.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::edits {
namespace {

using mending::FileCheckCallWithInput;
using mending::MendedChecks;
using testfile::Document;

/// FileCheck calls with their input, grouped by the `split-file` part that has
/// their checks. The key is empty for the whole file.
using OutputsByPart =
    llvm::MapVector<StringRef, std::vector<FileCheckCallWithInput>>;

using Calls = std::vector<const lit::CheckCall *>;

/// The FileCheck calls that read the test's checks, except the calls of
/// `generated` RUN lines.
Calls callsToMend(const lit::RunPlan &plan,
                  ArrayRef<engine::FileCheckCallSummary> generated) {
  Calls calls;
  for (const lit::CheckCall &call : plan.calls)
    if (call.readsTest() && !call.hypothetical &&
        llvm::none_of(generated, [&](const engine::FileCheckCallSummary &run) {
          return run.line == call.directive.line &&
                 run.prefixes == call.check.prefixes;
        }))
      calls.push_back(&call);
  return calls;
}

/// Whether the checks would also hold under `--enable-var-scope`.
bool staysInScope(ArrayRef<const testfile::Check *> checks) {
  testfile::VariableIndex variables(checks);
  return llvm::none_of(
      variables.uses(), [](const testfile::VariableMention &use) {
        return use.isOutOfScope ||
               (use.definition == nullptr && !use.name.starts_with("$"));
      });
}

/// Turns on `-enable-var-scope` for each call whose checks would hold under it,
/// so that they still do after mending. MLIR's suites give FileCheck that
/// option, which we do not see unless lit was asked.
void assumeScopes(OutputsByPart &outputs, const Document &test) {
  for (std::vector<FileCheckCallWithInput> &part :
       llvm::make_second_range(outputs))
    for (FileCheckCallWithInput &output : part)
      output.call.enableVarScope |=
          staysInScope(test.checksOf(output.call.prefixes));
}

Expected<OutputsByPart> runCalls(const TestVersion &test, exec::Runner &runner,
                                 const Calls &calls,
                                 const exec::Runner *baseline,
                                 const TestEnvironment &env) {
  OutputsByPart outputs;
  for (auto [call, result] : llvm::zip_equal(calls, runner.run(calls))) {
    if (result->failure.empty()) {
      FileCheckCallWithInput &output =
          outputs[call->checkedPart()].emplace_back(call->check, result->text);
      if (const exec::OutputForFileCheck *old =
              baseline ? engine::findSameCall(*call, runner, *baseline)
                       : nullptr;
          old != nullptr && old->failure.empty())
        output.baseline = old->text;
    } else if (result->failure.front().code != ErrorCode::Skipped) {
      std::string excuse =
          excuseFor(result->failure.front(), test, runner.plan(), env);
      return excuse.empty() ? toError(result->failure)
                            : Error(engine::skip(excuse));
    }
  }
  return outputs;
}

/// Whether the test uses the Python `filecheck`. Our own shell runs a test only
/// if its `filecheck` is LLVM's, so only a test that lit ran can do so.
bool usesPythonFileCheck(const exec::Runner &runner) {
  return runner.verdictOfLit() &&
         llvm::any_of(runner.plan().calls, [](const lit::CheckCall &call) {
           return StringRef(call.program).ends_with("filecheck");
         });
}

/// Mends one check file among `all.lines`, and says whether it had to.
Expected<bool> mendPart(MendedChecks &all, StringRef part,
                        ArrayRef<FileCheckCallWithInput> outputs,
                        bool hasOtherDialect, const TestEnvironment &env) {
  ArrayRef<Line> old = testfile::findPart(all.lines, part);
  auto numberOf = [&](unsigned line) {
    return line == 0 || line > old.size() ? 0 : old[line - 1].number;
  };
  auto locateAll = [&](Diagnostics diagnostics) {
    for (Diagnostic &diagnostic : diagnostics)
      diagnostic.place = numberOf(diagnostic.place.line) != 0
                             ? DiagnosticPlace(numberOf(diagnostic.place.line))
                             : wholeFile;
    return diagnostics;
  };
  std::optional<MendedChecks> mended;
  Lines translated =
      hasOtherDialect ? mending::toLlvmDialect(old, outputs) : Lines();
  if (Error error = mendChecks(hasOtherDialect ? ArrayRef(translated) : old,
                               outputs, env.matcher)
                        .moveInto(mended))
    return toError(locateAll(toDiagnostics(std::move(error))));
  if (!mended)
    return false;
  if (hasOtherDialect)
    mending::fromLlvmDialect(mended->lines, old, translated);

  llvm::append_range(all.warnings, locateAll(std::move(mended->warnings)));
  for (unsigned line : mended->moved)
    all.moved.push_back(numberOf(line));
  for (Line &line : mended->lines)
    line.number = numberOf(line.number);
  auto first = all.lines.begin() + (old.data() - all.lines.data());
  first = all.lines.erase(first, first + std::ssize(old));
  all.lines.insert(first, mended->lines.begin(), mended->lines.end());
  return true;
}

/// A warning if an edit makes a check depend on how values are named, and that
/// differs between builds of the compiler.
std::optional<Diagnostic> findNewValueNames(const Proposal &proposal,
                                            const Calls &calls) {
  for (const engine::LineEdit &edit : proposal.lineEdits())
    if (llvm::count(edit.after, '%') > llvm::count(edit.before, '%'))
      for (const lit::CheckCall *call : calls)
        for (const lit::Command &command : call->producers)
          if (auto warning = formats::warnAboutValueNames(command, edit.line))
            return warning;
  return std::nullopt;
}

/// Fails if mending removes a check while a RUN line prints a new message. The
/// compiler may have begun to reject a part of its input, as with
/// `warning: ignoring invalid debug info`.
Error refuseLossAfterComplaint(const Proposal &proposal, const Calls &calls,
                               const exec::Runner &runner,
                               const exec::Runner &baseline) {
  std::vector<engine::LineEdit> edits = proposal.lineEdits();
  auto removal = llvm::find_if(
      edits, [](const engine::LineEdit &edit) { return edit.after.empty(); });
  if (removal == edits.end())
    return Error::success();
  for (const lit::CheckCall *call : calls) {
    const exec::OutputForFileCheck *old =
        engine::findSameCall(*call, runner, baseline);
    StringRef said = runner.outputOf(*call)->errors;
    if (old != nullptr && old->errors.empty() && !said.empty())
      return makeError(ErrorCode::ChecksLost, removal->line,
                       "cannot mend: the line of this check is gone, and the "
                       "RUN line at line {} has a new message\n  {}",
                       call->directive.line,
                       printable(said.split('\n').first.take_front(400)));
  }
  return Error::success();
}

/// Mends the checks of `calls`, which belong to the plan of `runner`.
Expected<Proposal> mendCalls(const TestVersion &test,
                             const std::shared_ptr<exec::Runner> &runner,
                             const Calls &calls, const TestEnvironment &env) {
  // Keep a missing newline at the end of the file, which may be what the test
  // is about.
  testfile::TestFile file(test.text, testfile::TestFile::OpenEnd::Keep);
  auto readModel = [&] { return engine::Model(file, runner->plan()); };
  MendedChecks mended{file.lines()};
  bool changed = false;
  // Use the old compiler's output (`--baseline`) only until the checks have
  // been mended once. After that, they are no longer the checks that it passed.
  std::shared_ptr<exec::Runner> baseline;
  if (Diagnostics repeated;
      env.counterpart != nullptr && !env.isBaseline() && !calls.empty() &&
      (test.earlier == nullptr || !test.earlier->details().editsHandWritten))
    if (Error error = runForComparison(test, *env.counterpart, repeated)
                          .moveInto(baseline))
      return error;
  Expected<OutputsByPart> outputs =
      runCalls(test, *runner, runner->verdictOfLit() == true ? Calls() : calls,
               baseline.get(), env);
  if (!outputs)
    return outputs.takeError();
  if (env.catalog.usuallyScopesVariables(test.path) &&
      !env.settings.shell.isSuite)
    assumeScopes(*outputs, readModel().document);
  for (const auto &[part, ofPart] : *outputs) {
    Expected<bool> edited =
        mendPart(mended, part, ofPart, usesPythonFileCheck(*runner), env);
    if (!edited)
      return edited.takeError();
    changed |= *edited;
  }
  if (!changed)
    return Proposal::unchanged(file).with(
        [&](Proposal::Details &details) { details.basis = runner; });

  engine::Model model = readModel();
  if (std::vector<lit::VerifyCall> verifiers = findVerifyCalls(runner->plan());
      !verifiers.empty())
    languages::keepExpectationTargets(mended.lines,
                                      model.document.lines().size(),
                                      verifiers.front().verifier);
  Lines before = model.document.lines();
  mended.lines = model.readVersion(std::move(mended.lines)).lines();
  // If the test was regenerated before this mending, keep the function that
  // regeneration assigned to each check. That is more reliable than reading the
  // new text.
  if (test.earlier != nullptr)
    for (Line &line : llvm::concat<Line>(before, mended.lines))
      if (!line.isAdded())
        line.owner = test.earlier->after().lines()[line.number - 1].owner;
  Proposal::Details details{.basis = runner,
                            .dependence =
                                engine::WhyEditMayChangeOutput::OnLines,
                            .notes = std::move(mended.warnings),
                            .editsHandWritten = true};
  for (const lit::CheckCall *call : calls) {
    details.runs.push_back(engine::summarize(*call, before));
    details.runs.back().part = call->part;
  }
  details.accountedFor.insert_range(mended.moved);
  Proposal proposal(file, Document(std::move(before)),
                    Document(std::move(mended.lines)), std::move(details));
  for (const engine::LineEdit &edit : proposal.lineEdits())
    if (StringRef now = formats::findPresentTime(edit.after);
        !now.empty() && !StringRef(test.text).contains(now))
      return makeError(
                 ErrorCode::Unstable, edit.line,
                 "cannot mend: the check would expect the present date or "
                 "time, '{}'",
                 now)
          .withHint("write a pattern for it");
  if (baseline)
    if (Error error =
            refuseLossAfterComplaint(proposal, calls, *runner, *baseline))
      return error;
  return proposal.with([&](Proposal::Details &known) {
    if (auto warning = findNewValueNames(proposal, calls))
      known.notes.push_back(std::move(*warning));
  });
}

/// Regenerates the checks of a failing test. If that changes nothing, mends the
/// checks of the RUN lines that regeneration does not cover.
Expected<Proposal> mendGenerated(const TestVersion &test, UpdateOptions options,
                                 const TestEnvironment &env) {
  options.onlyFailing = true;
  Expected<Proposal> updated = update(test, options, env);
  if (!updated)
    return updated;
  const std::shared_ptr<exec::Runner> &runner = updated->details().basis;
  if (updated->changesFile())
    return updated->with([&](Proposal::Details &details) {
      if (runner && !callsToMend(runner->plan(), details.runs).empty())
        details.dependence = engine::WhyEditMayChangeOutput::OnLines;
    });
  if (!runner || runner->options().text != test.text)
    return updated;
  Expected<Proposal> mended = mendCalls(
      test, runner, callsToMend(runner->plan(), updated->runs()), env);
  return mended && !mended->changesFile() ? std::move(updated)
                                          : std::move(mended);
}

Expected<Proposal> mendHandWritten(const TestVersion &test,
                                   const TestEnvironment &env) {
  StringRef text = test.text;
  // A test without RUN lines may get its commands from the suite's preamble.
  bool isServed = env.settings.defaultRun.empty()
                      ? text.contains("RUN:")
                      : text.contains("RUN:") || text.contains("CHECK");
  // A file with checks and no RUN line is usually another test's input. Take it
  // for a test that lacks its RUN line only if it is in a language that LLVM's
  // scripts do not read, such as Fortran.
  bool lacksOnlyRun =
      text.contains(" CHECK:") && kinds::isInOtherLanguage(test.path, text);
  if (!isServed && !lacksOnlyRun && !test.named &&
      env.settings.shell.obstacle.empty())
    return makeError(ErrorCode::NotATest, wholeFile,
                     "the file has no RUN line");
  if (!testfile::findConflicts(text).lines.empty())
    return makeError(ErrorCode::BadInput, wholeFile,
                     "cannot mend: the test has conflict markers")
        .withHint("resolve them first");
  if (std::string reason = reasonToSkip(test, env); !reason.empty())
    return engine::skip(reason);
  Expected<lit::RunPlan> plan = planTest(test, env);
  if (!plan)
    return plan.takeError();
  if (plan->steps.empty() && env.settings.shell.obstacle.empty())
    return engine::skip("it has no RUN line to run")
        .withHint("--run COMMAND supplies one");
  // Outside a lit suite, a script or a manual may merely mention `RUN:`. So
  // skip a file with neither `FileCheck` nor `%s`, unless the user named it.
  if (!test.named && !env.settings.shell.isSuite &&
      env.settings.defaultRun.empty() && !text.contains("FileCheck") &&
      !text.contains("%s"))
    return makeError(ErrorCode::NotATest, wholeFile, "the file is no test");
  Expected<std::shared_ptr<exec::Runner>> runner =
      runTest(test, std::move(*plan), env);
  if (!runner)
    return runner.takeError();
  Calls calls = callsToMend((*runner)->plan(), {});
  Expected<Proposal> mended = mendCalls(test, *runner, calls, env);
  Diagnostics refusal = toDiagnostics(mended.takeError());
  // Checks that cannot be mended may fail only because the order of the output
  // varies between runs. See whether `-DAG` fixes them.
  if (test.earlier == nullptr && (*runner)->verdictOfLit() != true &&
      (refusal.empty() ? test.mayBeUnordered
                       : refusal.front().code == ErrorCode::CheckFails)) {
    std::optional<Proposal> grouped;
    if (Error error =
            groupUnorderedChecks(test, *runner, calls, env).moveInto(grouped))
      return error;
    if (grouped)
      return std::move(*grouped);
  }
  return refusal.empty() ? std::move(mended) : toError(refusal);
}

/// Mends or regenerates the FileCheck lines.
Expected<Proposal> mendFileChecks(const TestVersion &test,
                                  const UpdateOptions &options,
                                  const TestEnvironment &env) {
  std::optional<testfile::Header> header = testfile::findHeader(test.text);
  if (!header || testfile::forbidsGeneration(test.text) ||
      !env.catalog.knows(*header))
    return mendHandWritten(test, env);
  Expected<Proposal> proposal = mendGenerated(test, options, env);
  if (proposal)
    return proposal;
  // If the update script that the header names accepts none of the RUN lines,
  // the checks are hand-written after all.
  Diagnostics failure = toDiagnostics(proposal.takeError());
  if (failure.front().message == engine::skipForLackOfRuns().message)
    return mendHandWritten(test, env);
  return toError(failure);
}

} // namespace

Expected<Proposal> mend(const TestVersion &test, const UpdateOptions &options,
                        const TestEnvironment &env) {
  Expected<Proposal> proposal = mendFileChecks(test, options, env);
  if (!StringRef(test.text).contains("-verify"))
    return proposal;
  // Run the `-verify` lines again, to learn which `expected-*` comments are
  // stale, only if one of the test's commands has failed.
  Diagnostics failure = toDiagnostics(proposal.takeError());
  std::shared_ptr<exec::Runner> runner =
      failure.empty() ? proposal->details().basis : nullptr;
  if (runner
          ? !runner->runOtherLines().empty()
          : !failure.empty() && failure.front().code == ErrorCode::ToolFailed) {
    std::optional<Proposal> mended;
    if (Error error =
            mendExpectations(test, options.force, env).moveInto(mended))
      return error;
    if (mended)
      return std::move(*mended);
  }
  return failure.empty() ? std::move(proposal) : toError(failure);
}

} // namespace recheck::edits
