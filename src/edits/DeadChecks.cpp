#include "recheck/edits/DeadChecks.h"

#include "recheck/support/Terminal.h"
#include "recheck/testfile/Header.h"

namespace recheck::edits {
namespace {

/// Removes the checks of a prefix that no RUN line has, and gives a warning
/// that quotes them. The lines stay in `lines`, but are added to `removed`.
Diagnostic removeOrphans(const lint::LintFinding &finding, ArrayRef<Line> lines,
                         llvm::DenseSet<unsigned> &removed) {
  Diagnostic warning =
      makeWarning(finding.line,
                  "these checks are removed, since no RUN line "
                  "has the prefix '{}':",
                  finding.culprit());
  auto isSeparator = [&](unsigned number) {
    return number >= 1 && number <= lines.size() &&
           llvm::is_contained({";", "//", "#"},
                              StringRef(lines[number - 1].text).trim());
  };
  for (unsigned number : finding.deadLines) {
    // Keep a check that follows code on the same line. It was not generated,
    // and the code must stay.
    if (!filecheck::parseComment(lines[number - 1].text))
      continue;
    removed.insert(number);
    warning.message +=
        "\n  " + printable(StringRef(lines[number - 1].text).trim(), "\t");
    if (isSeparator(number + 1))
      removed.insert(number + 1);
  }
  return warning;
}

} // namespace

bool canFix(const lint::LintFinding &finding, StringRef text) {
  if (finding.rule != lint::LintRule::OrphanedPrefix)
    return finding.replacement.has_value();
  // Remove the checks of a prefix that no RUN line has only if they look
  // generated: the test has a header, and the prefix has a `-LABEL` but no
  // `-NOT` or `-DAG`. Otherwise they may be hand-written.
  std::string prefix = finding.culprit().str();
  return testfile::findHeader(text) && text.contains(prefix + "-LABEL:") &&
         !text.contains(prefix + "-NOT:") && !text.contains(prefix + "-DAG:");
}

Expected<Proposal> fixDeadChecks(const TestVersion &test,
                                 ArrayRef<lint::LintFinding> findings,
                                 const Edit &mend, const TestEnvironment &env) {
  if (test.earlier != nullptr)
    return mend(test, env);
  // Do not fix a test that cannot be run here, since nothing could verify that
  // the checks pass once they are active again.
  if (std::string reason = reasonToSkip(test, env); !reason.empty())
    return engine::skip(reason);
  Expected<engine::Model> model = readTest(test, env);
  if (!model)
    return model.takeError();

  Lines lines = model->file.lines();
  Proposal::Details details{.editsHandWritten = true};
  llvm::DenseSet<unsigned> removed;
  for (const lint::LintFinding &finding : findings) {
    if (finding.line > lines.size() ||
        lines[finding.line - 1].text != finding.text ||
        !canFix(finding, test.text))
      continue;
    if (finding.replacement)
      lines[finding.line - 1].text.replace(finding.column, finding.length,
                                           *finding.replacement);
    else
      details.notes.push_back(removeOrphans(finding, lines, removed));
  }
  std::erase_if(
      lines, [&](const Line &line) { return removed.contains(line.number); });

  // Read the test again, since a corrected RUN line may make further checks
  // active.
  Expected<engine::Model> fixed =
      readTest({test.path, model->file.join(lines)}, env);
  if (!fixed)
    return fixed.takeError();
  for (const lit::CheckCall &call : fixed->plan.calls)
    if (call.readsTest())
      details.runs.push_back(engine::summarize(call, lines));
  if (mend)
    details.dependence = engine::WhyEditMayChangeOutput::OnLines;
  return Proposal(model->file, model->document,
                  fixed->readVersion(std::move(lines)), std::move(details));
}

void explainRevivedFailure(const Proposal &proposal, Diagnostic &failure) {
  if (failure.code != ErrorCode::CheckFails)
    return;
  for (const engine::LineEdit &edit : proposal.lineEdits())
    if (edit.line == failure.place.line && !edit.after.empty()) {
      failure.message = fmt::format(
          "once it is corrected, {}\n  {}", failure.message,
          printable(StringRef(edit.after).trim().take_front(200), "\t"));
      failure.hint = "the slip has hidden a real disagreement; '--fix --mend' "
                     "makes the check follow the output";
    }
}

Edit mentioningDeadChecks(Edit edit) {
  return [edit = std::move(edit)](
             const TestVersion &test,
             const TestEnvironment &env) -> Expected<Proposal> {
    Expected<Proposal> proposal = edit(test, env);
    if (!proposal || !test.named || test.earlier != nullptr)
      return proposal;
    lint::Findings findings =
        lint::lintText(test.text, env.settings.ignoredLintRules);
    // Do not mention a dead check that the update itself removes.
    std::erase_if(findings, [&](const lint::LintFinding &finding) {
      return !StringRef(proposal->text())
                  .contains(StringRef(finding.text).rtrim());
    });
    if (findings.empty())
      return proposal;
    constexpr size_t mostMentions = 5;
    return proposal->with([&](Proposal::Details &details) {
      for (const lint::LintFinding &finding :
           ArrayRef(findings).take_front(mostMentions))
        details.notes.push_back(makeNote(finding.line, "{} [{}]",
                                         finding.message, finding.ruleName()));
      details.notes.back().hint =
          "'recheck lint' shows all dead checks, and --fix corrects most";
    });
  };
}

} // namespace recheck::edits
