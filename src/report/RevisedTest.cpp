// Compares two versions of a test from git. They are wrapped in a `Proposal`,
// so that they are reported like any update. Unlike an update, git does not
// tell which old RUN line became which new one, so that is worked out here.
#include "RevisedTest.h"

#include "recheck/lint/Lint.h"
#include "recheck/lit/VerifyCalls.h"
#include "recheck/report/Changes.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using engine::FileCheckCallSummary;
using Keyword = lit::Directive::Keyword;

/// One FileCheck call in one version of a test.
struct CheckCallInRevision {
  FileCheckCallSummary summary;
  std::vector<std::string> implicitNots;
  /// A failure of the call is ignored, as in `FileCheck %s || true`.
  bool mayFail = false;
};

/// One version of a test.
struct ParsedTestRevision {
  explicit ParsedTestRevision(StringRef text)
      : model(engine::readText(text, warnings)) {
    for (const lit::CheckCall &call : model.plan.calls)
      if (call.readsTest())
        runs.push_back({engine::summarize(call, model.document.lines()),
                        call.check.implicitCheckNot,
                        model.plan.steps[call.step].pipeline.then ==
                            lit::Pipeline::Then::IfFailed});
  }

  Diagnostics warnings;
  engine::Model model;
  std::vector<CheckCallInRevision> runs;
};

/// For each new FileCheck call, the old call that it came from, or null.
std::vector<const CheckCallInRevision *>
findOrigins(ArrayRef<CheckCallInRevision> olds,
            ArrayRef<CheckCallInRevision> news) {
  using SameRunLinePredicate =
      bool (*)(const FileCheckCallSummary &, const FileCheckCallSummary &);
  constexpr std::array<SameRunLinePredicate, 4> tests{
      [](const FileCheckCallSummary &a, const FileCheckCallSummary &b) {
        return a.command == b.command && a.prefixes == b.prefixes;
      },
      [](const FileCheckCallSummary &a, const FileCheckCallSummary &b) {
        return a.command == b.command;
      },
      [](const FileCheckCallSummary &a, const FileCheckCallSummary &b) {
        return a.prefixes == b.prefixes;
      },
      [](const FileCheckCallSummary &a, const FileCheckCallSummary &b) {
        return a.target == b.target &&
               StringRef(a.command).split(' ').first ==
                   StringRef(b.command).split(' ').first;
      }};
  std::vector<const CheckCallInRevision *> origins(news.size());
  for (SameRunLinePredicate areAlike : tests)
    for (auto [run, origin] : llvm::zip_equal(news, origins))
      for (const CheckCallInRevision &old : olds)
        if (origin == nullptr && areAlike(old.summary, run.summary) &&
            !llvm::is_contained(origins, &old))
          origin = &old;
  return origins;
}

/// Makes a report entry with the flag `checks-lost`, for one line that disables
/// checks: a removed line that kept them running, or an added line that turns
/// them off.
FunctionChange lossOf(StringRef target, ReviewFlag::Side side, unsigned line,
                      const std::string &text) {
  return {.target = target.split('-').first.str(),
          .changeClass = ChangeClass::Removed,
          .diff = {(side == ReviewFlag::Side::Old ? "-" : "+") + text},
          .flags = {{ReviewFlagKind::ChecksLost, side, line, text}}};
}

/// The spelling of a directive that lets a test go unchecked, such as
/// `XFAIL: `. Empty for any other keyword.
StringRef excuseOf(Keyword keyword) {
  switch (keyword) {
  case Keyword::XFail:
    return "XFAIL: ";
  case Keyword::Unsupported:
    return "UNSUPPORTED: ";
  case Keyword::Requires:
    return "REQUIRES: ";
  default:
    return "";
  }
}

std::vector<FunctionChange>
findLostRuns(const ParsedTestRevision &before, const ParsedTestRevision &after,
             ArrayRef<const CheckCallInRevision *> origins) {
  std::vector<FunctionChange> losses;
  for (const CheckCallInRevision &old : before.runs) {
    unsigned line = old.summary.line;
    StringRef target = old.summary.target;
    size_t index = llvm::find(origins, &old) - origins.begin();
    if (index == origins.size() ||
        (after.runs[index].mayFail && !old.mayFail)) {
      losses.push_back(lossOf(target, ReviewFlag::Side::Old, line,
                              "RUN: " + old.summary.command));
      continue;
    }
    for (const std::string &pattern : old.implicitNots)
      if (!llvm::is_contained(after.runs[index].implicitNots, pattern))
        losses.push_back(lossOf(target, ReviewFlag::Side::Old, line,
                                "--implicit-check-not=" + pattern));
  }
  for (const lit::Directive &directive : after.model.directives) {
    bool isNew = llvm::none_of(before.model.directives, [&](const auto &old) {
      return old.keyword == directive.keyword && old.text == directive.text;
    });
    StringRef keyword = excuseOf(directive.keyword);
    if (isNew && !before.runs.empty() && !keyword.empty())
      losses.push_back(lossOf("", ReviewFlag::Side::New, directive.line,
                              keyword.str() + directive.text));
  }
  return losses;
}

/// Finds the checks that FileCheck read in the old version, and that a slip in
/// the new version, such as a typo in the directive, has turned into mere
/// comments.
std::vector<FunctionChange> findKilledChecks(const ParsedTestRevision &before,
                                             const ParsedTestRevision &after) {
  std::vector<FunctionChange> losses;
  lint::Findings findings = lint::lintTest(after.model);
  if (findings.empty())
    return losses;
  llvm::StringSet<> patterns;
  for (const testfile::Check &check : before.model.document.checks())
    patterns.insert(check.pattern);
  for (const lint::LintFinding &finding : lint::findIntroduced(
           lint::lintTest(before.model), std::move(findings))) {
    StringRef text = StringRef(finding.text).trim();
    StringRef rest = StringRef(finding.text).substr(finding.column);
    consumeWhile(rest, filecheck::isPrefixChar);
    if (patterns.contains(rest.trim()) ||
        patterns.contains(rest.ltrim().substr(1).trim()))
      losses.push_back(
          lossOf("", ReviewFlag::Side::New, finding.line, text.str()));
  }
  return losses;
}

bool mayHaveChecks(StringRef text) {
  return text.contains("RUN:") &&
         (text.contains_insensitive("check") || text.contains("-verify")) &&
         !text.take_front(8000).contains('\0');
}

} // namespace

std::optional<TestRecord> compareVersions(const batch::FileInTwoRevisions &file,
                                          std::optional<McaTools> tools) {
  if (!mayHaveChecks(file.before) && !mayHaveChecks(file.after))
    return std::nullopt;
  ParsedTestRevision before(file.before);
  ParsedTestRevision after(file.after);
  TestRecord record{.path = file.path,
                    .outcome = file.before == file.after
                                   ? TestOutcome::Unchanged
                                   : TestOutcome::Changed,
                    .diagnostics = std::move(after.warnings),
                    .oldPath = file.oldPath};
  if (before.runs.empty() && after.runs.empty() &&
      findVerifyCalls(before.model.plan).empty() &&
      findVerifyCalls(after.model.plan).empty()) {
    record.outcome = TestOutcome::Skipped;
    record.skipReason = "no RUN line calls FileCheck on it";
    return record;
  }

  std::vector<const CheckCallInRevision *> origins =
      findOrigins(before.runs, after.runs);
  std::vector<FileCheckCallSummary> runs;
  std::set<unsigned> editedRuns;
  for (auto [run, origin] : llvm::zip_equal(after.runs, origins)) {
    runs.push_back(run.summary);
    record.runs.push_back({run.summary.line, run.summary.command});
    runs.back().oldPrefixes.clear();
    if (origin == nullptr)
      continue;
    runs.back().oldPrefixes = origin->summary.prefixes;
    if (origin->summary.command != run.summary.command)
      editedRuns.insert(run.summary.line);
  }
  engine::Proposal proposal(before.model.file, before.model.document,
                            after.model.document, {.runs = std::move(runs)});
  record.changes = findLostRuns(before, after, origins);
  // Look for checks that have become mere comments only if no RUN line was
  // lost. A lost RUN line already explains why its checks no longer run.
  if (record.changes.empty())
    record.changes = findKilledChecks(before, after);
  for (FunctionChange &change :
       classifyChanges(proposal, WhetherToComputeDiffs::Diffs, tools)) {
    for (unsigned line : change.runLines)
      change.inputChanged |= change.isComparable() && editedRuns.contains(line);
    record.changes.push_back(std::move(change));
  }
  return record;
}

} // namespace recheck::report
