// Each RUN line with `-verify` reports its unmet `expected-*` comments and its
// unexpected diagnostics (Verdict). Those are paired for each RUN line
// (Pairing), combined under the test's prefixes (Changes) and written out
// (Rewrite). The driver then runs the new text, so the compiler confirms the
// result.

#include "MendExpectations.h"

#include "../write/Layout.h"
#include "Rewrite.h"
#include "recheck/engine/Planning.h"
#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using namespace verifying;

constexpr size_t mostDifferencesShown = 20;

DiagnosticPlace placeAt(unsigned line) { return line == 0 ? wholeFile : line; }

Error leaveToPerson(const ExpectationChanges &changes) {
  Diagnostics errors;
  for (const ExpectationChangeNeedingForce &change : changes.forced)
    if (errors.size() < mostDifferencesShown)
      errors.push_back(makeError(ErrorCode::CheckFails, placeAt(change.line),
                                 "cannot mend: {}", change.description));
  size_t more = changes.forced.size() - errors.size();
  errors.back().hint = fmt::format(
      "{}if the compiler is right, --mend --force records it",
      more == 0 ? "" : fmt::format("there are {} more such changes; ", more));
  return toError(errors);
}

} // namespace

Expected<std::optional<engine::Proposal>>
mendExpectations(const engine::TestVersion &test, bool force,
                 const engine::TestEnvironment &env) {
  Expected<engine::Model> model = readTest(test, env);
  if (!model)
    return model.takeError();
  if (findVerifyCalls(model->plan).empty())
    return std::nullopt;
  std::vector<DiagnosticsOfVerifyRun> verdicts;
  if (Error error = runVerifiers(test, model->plan, env).moveInto(verdicts))
    return error;

  // A test may use both clang's `-verify` and MLIR's `-verify-diagnostics`.
  // Mend the comments only for the one that fails first.
  auto failing =
      llvm::find_if(verdicts, [](const DiagnosticsOfVerifyRun &verdict) {
        return !verdict.unmet.empty() || !verdict.unexpected.empty() ||
               verdict.lacksDirectives;
      });
  if (failing == verdicts.end())
    return std::nullopt;
  lit::VerifierKind verifier = failing->call.verifier;
  std::erase_if(verdicts, [&](const DiagnosticsOfVerifyRun &verdict) {
    return verdict.call.verifier != verifier;
  });

  size_t lineCount = model->file.lines().size();
  std::string text = testfile::textOf(model->file.lines());
  std::vector<VerifyExpectation> expectations =
      languages::findExpectations(text, verifier);
  ExpectationChanges changes;
  if (Error error = findChanges(verdicts, expectations, text).moveInto(changes))
    return error;
  if (!changes.obstacles.empty())
    return toError(
        ArrayRef(changes.obstacles).take_front(mostDifferencesShown));
  if (!force && !changes.forced.empty())
    return leaveToPerson(changes);

  Lines lines = rewriteExpectations(text, expectations, changes, verifier);
  languages::keepExpectationTargets(lines, lineCount, verifier);
  mending::keepLineVariables(lines, model->plan);
  engine::Proposal::Details details{.dependence =
                                        engine::WhyEditMayChangeOutput::OnLines,
                                    .editsHandWritten = true};
  for (const ExpectationChangeNeedingForce &change : changes.forced)
    details.notes.push_back(makeWarning(
        placeAt(change.line), "recorded by --force: {}", change.description));
  for (const lit::CheckCall &call : model->plan.calls)
    if (call.readsTest() && !call.hypothetical)
      details.runs.push_back(engine::summarize(call, model->document.lines()));
  engine::Proposal proposal(*model, std::move(lines), std::move(details));
  return proposal.changesFile() ? std::optional(proposal) : std::nullopt;
}

} // namespace recheck::edits
