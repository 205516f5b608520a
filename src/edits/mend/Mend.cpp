// Runs a test for `mendChecks`, and makes a proposal of what that gives.
#include "recheck/edits/Mend.h"

#include "../Repeats.h"
#include "MendChecks.h"

#include "recheck/languages/Triple.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/Parts.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::edits {
namespace {

using mending::CheckedOutput;
using mending::MendedChecks;
using testfile::Document;

/// A second round mends the line numbers that the first has shifted, and a
/// third shows that it has shifted none.
constexpr unsigned maxRounds = 4;

/// By the `split-file` part that has their checks; empty for the whole file.
using OutputsByPart = llvm::MapVector<StringRef, std::vector<CheckedOutput>>;

std::vector<const lit::CheckCall *> callsToMend(const lit::Plan &plan) {
  std::vector<const lit::CheckCall *> calls;
  for (const lit::CheckCall &call : plan.calls)
    if (call.readsTest() && !call.hypothetical)
      calls.push_back(&call);
  return calls;
}

/// Skips a test that was found in a folder, if its tool or its RUN lines cannot
/// run here.
Error skipIfForeign(Error error, const Test &test) {
  Diagnostics diagnostics = toDiagnostics(std::move(error));
  if (!test.named && llvm::is_contained({Code::Unsupported, Code::MissingTool},
                                        diagnostics.front().code))
    return engine::skip(diagnostics.front().message);
  return toError(diagnostics);
}

/// Whether no check uses a variable without a `$` from above its label.
bool staysInScope(ArrayRef<const testfile::Check *> checks) {
  llvm::StringSet<> defined;
  for (const testfile::Check *check : checks) {
    if (check->kind == filecheck::Kind::Label)
      defined.clear();
    filecheck::Variables variables;
    variables.add(check->literal ? "" : check->pattern);
    defined.insert_range(variables.defined);
    if (llvm::any_of(variables.used, [&](StringRef name) {
          return !name.starts_with("$") && !name.starts_with("@") &&
                 !defined.contains(name);
        }))
      return false;
  }
  return true;
}

/// MLIR's suites give FileCheck `-enable-var-scope`, which we do not see unless
/// lit was asked. A test that would hold under it must go on holding.
void assumeScopes(OutputsByPart &outputs, const Document &test) {
  for (std::vector<CheckedOutput> &part : llvm::make_second_range(outputs))
    for (CheckedOutput &output : part)
      output.call.enableVarScope |=
          staysInScope(test.checksOf(output.call.prefixes));
}

Expected<OutputsByPart> runCalls(const Test &test, engine::Execution &execution,
                                 const Workbench &bench) {
  OutputsByPart outputs;
  std::vector<const lit::CheckCall *> calls = callsToMend(execution.plan());
  std::vector<const exec::Output *> results = execution.run(calls);
  for (auto [call, result] : llvm::zip_equal(calls, results)) {
    if (!result->failure.empty()) {
      std::string excuse =
          excuseFor(result->failure.front(), test, execution.plan(), bench);
      return excuse.empty() ? skipIfForeign(toError(result->failure), test)
                            : Error(engine::skip(excuse));
    }
    outputs[call->checkedPart()].push_back({call->check, result->text});
  }
  return outputs;
}

/// Mends one check file among `all.lines`, and says whether it had to.
Expected<bool> mendPart(MendedChecks &all, StringRef part,
                        ArrayRef<CheckedOutput> outputs,
                        const Workbench &bench) {
  ArrayRef<Line> old = testfile::findPart(all.lines, part);
  auto numberOf = [&](unsigned line) {
    return line == 0 || line > old.size() ? 0 : old[line - 1].number;
  };
  auto locateAll = [&](Diagnostics diagnostics) {
    for (Diagnostic &diagnostic : diagnostics)
      diagnostic.place = numberOf(diagnostic.place.line) != 0
                             ? Place(numberOf(diagnostic.place.line))
                             : wholeFile;
    return diagnostics;
  };
  std::optional<MendedChecks> mended;
  if (Error error = mendChecks(old, outputs, bench.matcher).moveInto(mended))
    return toError(locateAll(toDiagnostics(std::move(error))));
  if (!mended)
    return false;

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

std::vector<engine::RunSummary> summarize(const lit::Plan &plan,
                                          ArrayRef<Line> lines) {
  std::vector<engine::RunSummary> runs;
  for (const lit::CheckCall *call : callsToMend(plan))
    runs.push_back({.line = call->directive.line,
                    .command = lit::describe(call->producers),
                    .target = languages::targetOf(*call, lines),
                    .part = call->part,
                    .oldPrefixes = call->check.prefixes,
                    .prefixes = call->check.prefixes});
  return runs;
}

/// Runs the test once and mends it. `known` are the test's lines, if an earlier
/// step has given them owners.
Expected<Proposal> runRound(const Test &test, const Workbench &bench,
                            ArrayRef<Line> known = {}) {
  // A step that was missed would make a sound check look stale.
  Expected<lit::Plan> planned = planTest(test, bench, {.keepsOrder = true});
  if (!planned)
    return skipIfForeign(planned.takeError(), test);
  if (callsToMend(*planned).empty())
    return engine::skip("no RUN line calls FileCheck on it");
  Expected<std::shared_ptr<engine::Execution>> execution =
      engine::Execution::start(test, std::move(*planned), bench);
  if (!execution)
    return execution.takeError();
  const lit::Plan &plan = (*execution)->plan();
  Expected<OutputsByPart> outputs = runCalls(test, **execution, bench);
  if (!outputs)
    return outputs.takeError();

  // The missing line end may be what the test is about.
  testfile::TestFile file(test.text, testfile::TestFile::OpenEnd::Keep);
  if (test.path.ends_with(".mlir"))
    assumeScopes(*outputs, engine::readDocument(file, plan));
  MendedChecks mended{file.lines()};
  bool changed = false;
  for (const auto &[part, ofPart] : *outputs) {
    Expected<bool> edited = mendPart(mended, part, ofPart, bench);
    if (!edited)
      return edited.takeError();
    changed |= *edited;
  }
  if (!changed && test.isOnDisk)
    return Proposal::unchanged(file);

  assignOwners(mended.lines, engine::readersOf(plan));
  Lines before = engine::readDocument(file, plan).lines();
  for (Line &line : llvm::concat<Line>(before, mended.lines))
    if (!line.isAdded() && line.number <= known.size())
      line.owner = known[line.number - 1].owner;
  Proposal proposal(file, Document(std::move(before)),
                    Document(std::move(mended.lines)));
  proposal.runs = summarize(plan, proposal.before().lines());
  proposal.notes = std::move(mended.warnings);
  proposal.accountedFor.insert_range(mended.moved);
  proposal.mustPass = true;
  proposal.addEvidence(*execution, bench.catalog);
  if (llvm::any_of(callsToMend(plan), [&](const lit::CheckCall *call) {
        return !proposal.evidence.contains(engine::commandsOf(*call, plan));
      }))
    proposal.rerun = Proposal::Rerun::OwnEffects;
  return proposal;
}

/// Mends the result of `proposal` until that changes no more.
Expected<Proposal> mendUntilStable(Proposal proposal, const Test &test,
                                   const Workbench &bench) {
  for (unsigned round = 1; proposal.rerun != Proposal::Rerun::None; ++round) {
    if (round == maxRounds)
      return makeError(
          Code::Unstable, wholeFile,
          "cannot mend: the checks do not settle, since the output "
          "depends on their own lines or on the test's folder");
    Expected<Proposal> next = runRound(
        {test.path, proposal.text(), test.named,
         test.isOnDisk && !proposal.changesFile()},
        bench,
        proposal.changesFile() ? proposal.after().lines() : ArrayRef<Line>());
    if (!next)
      return locateInFile(next.takeError(), proposal);
    if (!proposal.changesFile())
      return next->changesFile()
                 ? mendUntilStable(std::move(*next), test, bench)
                 : std::move(proposal);
    Proposal joined = proposal.followedBy(*next);
    for (Diagnostic &warning : next->notes) {
      warning.place = proposal.after().placeOf(warning.place.line - 1);
      if (llvm::none_of(joined.notes, [&](const Diagnostic &known) {
            return known.place.line == warning.place.line;
          }))
        joined.notes.push_back(std::move(warning));
    }
    // Amid regenerated lines, edits are not shown one by one.
    if (proposal.generation)
      for (const engine::LineEdit &edit : next->lineEdits())
        if (!edit.after.empty())
          joined.notes.push_back(
              makeNote(proposal.after().placeOf(std::max(edit.line, 1U) - 1),
                       "a hand-written check is now: {}",
                       printable(StringRef(edit.after).trim())));
    joined.generation = std::move(proposal.generation);
    proposal = std::move(joined);
  }
  return proposal;
}

/// Whether a generated test also has RUN lines of another tool than its own.
bool hasOtherTools(const Test &test, const engine::Profile &profile,
                   const Workbench &bench) {
  std::optional<lit::Plan> plan =
      llvm::expectedToOptional(planTest(test, bench));
  return plan &&
         llvm::any_of(callsToMend(*plan), [&](const lit::CheckCall *call) {
           return llvm::none_of(call->producers,
                                [&](const lit::Command &command) {
                                  return command.role == profile.tool;
                                });
         });
}

/// `profile` is null under our own header, which names no tool.
Expected<Proposal> mendGenerated(const Test &test,
                                 const engine::Profile *profile,
                                 UpdateOptions options,
                                 const Workbench &bench) {
  options.onlyFailing = true;
  Expected<Proposal> proposal = update(test, options, bench);
  if (!proposal ||
      (profile != nullptr && !hasOtherTools(test, *profile, bench)))
    return proposal;
  proposal->rerun = Proposal::Rerun::OwnEffects;
  bool wasRegenerated = proposal->changesFile();
  proposal = mendUntilStable(std::move(*proposal), test, bench);
  if (proposal)
    proposal->showsEdits = !wasRegenerated;
  return proposal;
}

/// Whether an edit brings in a path, or a word that may be a time, an address
/// or a hash. Only those tests pay for a second run.
bool mayRecordChance(const Proposal &proposal) {
  for (const engine::LineEdit &edit : proposal.lineEdits()) {
    StringRef before = edit.before;
    StringRef after = edit.after;
    if (after.ltrim(" \t/").count('/') > before.ltrim(" \t/").count('/'))
      return true;
    while (!after.empty()) {
      consumeWhile(after, std::not_fn(isWordChar));
      StringRef word = consumeWhile(after, isWordChar);
      if ((llvm::count_if(word, isDigit) >= 3 ||
           (word.size() >= 6 && consistsOf(word, llvm::isHexDigit))) &&
          !before.contains(word))
        return true;
    }
  }
  return false;
}

Expected<Proposal> mendHandWritten(const Test &test, const Workbench &bench) {
  StringRef text = test.text;
  if (!test.named && (!text.contains("RUN:") || !text.contains("FileCheck")))
    return makeError(Code::NotATest, wholeFile, "the file has no checks");
  if (!testfile::findConflicts(text).lines.empty())
    return makeError(Code::BadInput, wholeFile,
                     "cannot mend: the test has conflict markers")
        .withHint("resolve them first");
  if (std::string reason = reasonToSkip(test, bench); !reason.empty())
    return engine::skip(reason);
  Expected<Proposal> proposal = runRound(test, bench);
  if (proposal)
    proposal = mendUntilStable(std::move(*proposal), test, bench);
  if (proposal)
    proposal->showsEdits = true;
  return proposal;
}

} // namespace

Expected<Proposal> mend(const Test &test, const UpdateOptions &options,
                        const Workbench &bench) {
  std::optional<testfile::Header> header = testfile::findHeader(test.text);
  bool isGenerated = header && !testfile::forbidsGeneration(test.text) &&
                     bench.catalog.knows(*header);
  Expected<Proposal> proposal =
      isGenerated
          ? mendGenerated(test, bench.catalog.findScript(header->scriptName),
                          options, bench)
          : mendHandWritten(test, bench);
  if (!proposal)
    return proposal;
  // A test that is called mended must pass as a whole.
  proposal->provesEveryLine = true;
  if (proposal->showsEdits && mayRecordChance(*proposal))
    if (Error error = confirmByRepeats(
            *proposal, test,
            {.hint = "write a pattern for the part that varies"}, bench))
      return error;
  return proposal;
}

} // namespace recheck::edits
