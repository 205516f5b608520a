#include "recheck/edits/Baseline.h"

#include "recheck/engine/Baseline.h"

namespace recheck::edits {
namespace {

using engine::BaselineComparison;
using engine::LineEdit;

/// Whether the checks that the FileCheck `call` reads have the same patterns in
/// both proposed versions of the test.
bool haveSameChecks(const lit::CheckCall &call, const Proposal &a,
                    const Proposal &b) {
  if (a.text() == b.text())
    return true;
  // A proposal that changes nothing may not have parsed the test's checks, so
  // take those from the old text of the other proposal.
  auto checksOf = [&](const Proposal &own, const Proposal &other) {
    return (own.changesFile() ? own.after() : other.before())
        .checksOf(call.check.prefixes);
  };
  return std::ranges::equal(checksOf(a, b), checksOf(b, a), {},
                            &testfile::Check::pattern,
                            &testfile::Check::pattern);
}

/// The FileCheck calls whose input differs between two runs of the test, `own`
/// and `other`, each with the first line that differs.
std::vector<std::pair<const lit::CheckCall *, LineEdit>>
findAffectedCalls(exec::Runner &own, const exec::Runner &other,
                  Diagnostics &notes) {
  std::vector<std::pair<const lit::CheckCall *, LineEdit>> affected;
  for (auto [call, output] : llvm::zip(own.plan().calls, own.runAll())) {
    if (call.hypothetical || !output->failure.empty())
      continue;
    const exec::OutputForFileCheck *theirs =
        engine::findSameCall(call, own, other);
    if (theirs == nullptr || !theirs->failure.empty()) {
      affected.emplace_back(&call, LineEdit());
      if (theirs != nullptr)
        notes.push_back(makeNote(call.directive.line,
                                 "with the other compiler, {}",
                                 theirs->failure.front().message));
    } else if (std::optional<LineEdit> difference =
                   engine::findFirstDifference(theirs->text, output->text)) {
      difference->line = call.directive.line;
      affected.emplace_back(&call, std::move(*difference));
    }
  }
  return affected;
}

/// For `--baseline`: compares `proposal`, which `edit` has made with the tools
/// of `env`, with what `edit` proposes with the other build of the tools.
Expected<BaselineComparison> compare(const Proposal &proposal, const Edit &edit,
                                     const TestVersion &test,
                                     const TestEnvironment &env,
                                     Diagnostics &notes) {
  std::shared_ptr<exec::Runner> own = proposal.details().basis;
  if (!own || own->options().text != test.text)
    if (Error error = runForComparison(test, env, notes).moveInto(own))
      return error;
  Expected<std::shared_ptr<exec::Runner>> other =
      runForComparison(test, *env.counterpart, notes);
  if (!other)
    return other.takeError();

  BaselineComparison comparison{.writesBaseline = env.isBaseline()};
  auto affected = findAffectedCalls(*own, **other, notes);
  if (affected.empty())
    return comparison;
  comparison.own = std::make_shared<Proposal>(proposal);
  // The edit may fail on what the other tools print. The two sets of tools then
  // count as differing.
  if (auto theirs = llvm::expectedToOptional(edit(test, *env.counterpart)))
    comparison.other = std::make_shared<Proposal>(std::move(*theirs));
  for (auto &[call, difference] : affected) {
    comparison.affectedRuns.insert(call->directive.line);
    if (comparison.other && difference.line != 0 && call->readsTest() &&
        !env.isBaseline() && haveSameChecks(*call, proposal, *comparison.other))
      comparison.unnoticed.push_back(std::move(difference));
  }
  return comparison;
}

Proposal withComparison(const Proposal &proposal, BaselineComparison comparison,
                        const Diagnostics &notes) {
  return proposal.with([&](Proposal::Details &details) {
    details.baseline = std::move(comparison);
    llvm::append_range(details.notes, notes);
  });
}

} // namespace

Edit comparedWithBaseline(Edit edit) {
  return [edit = std::move(edit)](
             const TestVersion &test,
             const TestEnvironment &env) -> Expected<Proposal> {
    Expected<Proposal> proposal = edit(test, env);
    if (!proposal || test.earlier != nullptr)
      return proposal;
    Diagnostics notes;
    Expected<BaselineComparison> comparison =
        compare(*proposal, edit, test, env, notes);
    if (!comparison)
      return comparison.takeError();
    return withComparison(*proposal, std::move(*comparison), notes);
  };
}

Edit precommit(Edit edit, Edit editNewFunctions) {
  return [edit = std::move(edit), editNew = std::move(editNewFunctions)](
             const TestVersion &test,
             const TestEnvironment &env) -> Expected<Proposal> {
    if (test.earlier != nullptr)
      return (test.earlier->details().baseline->changesChecks()
                  ? edit
                  : editNew)(test, env);
    Diagnostics notes;
    Expected<Proposal> proposal = edit(test, env);
    if (!proposal)
      return proposal;
    if (const auto &basis = proposal->details().basis)
      if (Error error = engine::requireBaselineTools(basis->plan(), env, notes))
        return error;
    Expected<BaselineComparison> comparison =
        compare(*proposal, edit, test, env, notes);
    if (!comparison)
      return comparison.takeError();
    if (!comparison->changesChecks() && proposal->changesFile()) {
      if (Error error = editNew(test, env).moveInto(*proposal))
        return error;
      if (!proposal->changesFile())
        return engine::skip("it is stale, but the change does not affect it");
    }
    return withComparison(*proposal, std::move(*comparison), notes);
  };
}

} // namespace recheck::edits
