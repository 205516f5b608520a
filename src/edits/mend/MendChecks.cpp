// Mends a check file in three stages: finds the edits that each failing
// FileCheck call needs (Planner), merges them under the test's prefixes
// (Combine), and writes them out (Layout). FileCheck then verifies the result.
#include "MendChecks.h"

#include "Planner.h"
#include "refuse/Refusals.h"
#include "refuse/WeakerChecks.h"
#include "write/Layout.h"
#include "write/Spelling.h"

#include "match/Similarity.h"
#include "recheck/testfile/TestFile.h"

#include <deque>

namespace recheck::edits::mending {
namespace {

/// The error for a check that still fails after mending. `line` is its line
/// number in the old test.
Error stillFails(const TokenizedCheckList &checkList, StringRef input,
                 unsigned line, StringRef message) {
  if (line == 0 || checkList.checks.empty())
    return makeError(ErrorCode::CheckFails, line, "cannot mend: {}", message);
  const TokenizedCheck &check = checkList.checkNear(line);
  IndexedOutput output(input, checkList.call);
  CheckWithVariableValues query(checkList, output, check,
                                [](unsigned) { return std::nullopt; });
  return leaveToPerson(
      check, fmt::format("no safe edit makes this check pass ({})", message),
      output, nearestLine(query, {0, output.text().size()}));
}

Error verify(ArrayRef<FormattedCheckLine> lines,
             ArrayRef<PlannedChecksOfFileCheckCall> plans,
             ArrayRef<FileCheckCallWithInput> outputs,
             filecheck::Matcher &matcher) {
  std::string text;
  for (const FormattedCheckLine &line : lines)
    (text += line.text) += '\n';
  for (auto [plan, checked] : llvm::zip_equal(plans, outputs)) {
    std::vector<filecheck::Failure> failures;
    if (Error error =
            matcher.match(checked.call, text, checked.input).moveInto(failures))
      return error;
    if (failures.empty())
      continue;
    unsigned line = failures.front().line;
    if (line != 0)
      line = lines[line - 1].origin != 0 ? lines[line - 1].origin
                                         : lines[line - 1].place;
    return stillFails(*plan.checkList, checked.input, line,
                      failures.front().message);
  }
  return Error::success();
}

/// Sets `baseline` to the old compiler's output for the call, if that output
/// passes `checks`. Only then does it show what the checks were written for.
Error readBaseline(const FileCheckCallWithInput &checked, StringRef checks,
                   filecheck::Matcher &matcher,
                   std::optional<IndexedOutput> &baseline, Diagnostics &notes) {
  if (!checked.baseline)
    return Error::success();
  Expected<std::vector<filecheck::Failure>> failures =
      matcher.match(checked.call, checks, *checked.baseline);
  if (!failures)
    return failures.takeError();
  if (failures->empty())
    baseline.emplace(*checked.baseline, checked.call);
  else
    notes.push_back(makeWarning(failures->front().line,
                                "this check fails with the baseline too, so "
                                "the test is mended without it"));
  return Error::success();
}

/// Finds the edits that make the checks of one FileCheck call pass. `text` is
/// the whole test.
Expected<PlannedChecks> planFailingCall(const TokenizedCheckList &checkList,
                                        const FileCheckCallWithInput &checked,
                                        StringRef text,
                                        filecheck::Matcher &matcher,
                                        CaptureNamer &namer,
                                        Diagnostics &notes) {
  if (checked.input.trim().empty())
    return makeError(
        ErrorCode::CheckFails, checkList.checks.front().line,
        "cannot mend: the RUN line that reads this check prints nothing");
  std::optional<IndexedOutput> baseline;
  if (Error error = readBaseline(checked, text, matcher, baseline, notes))
    return error;
  Expected<PlannedChecks> plan =
      planCall(checkList, IndexedOutput(checked.input, checked.call),
               baseline ? &*baseline : nullptr, namer, notes);
  if (plan)
    return plan;
  Diagnostic refusal = toDiagnostics(plan.takeError()).front();
  if (checked.baseline && !baseline && refusal.hint.empty())
    refusal.hint = "the test fails with the baseline too";
  return refusal;
}

Expected<MendedChecks> finish(ArrayRef<StringRef> old,
                              std::vector<FormattedCheckLine> laidOut) {
  MendedChecks mended;
  unsigned lastNumber = 0;
  for (FormattedCheckLine &line : laidOut) {
    // The new text must not spell `RUN:` or the like. That cannot always be
    // escaped, as in a `{LITERAL}` check.
    if (line.origin != 0 && line.text != old[line.origin - 1] &&
        countLitKeywords(line.text) > countLitKeywords(old[line.origin - 1]))
      return makeError(ErrorCode::CheckFails, line.origin,
                       "cannot mend: lit would take the new text of this check "
                       "for a directive");
    bool staysPut = line.origin == line.place && line.origin > lastNumber;
    if (staysPut)
      lastNumber = line.origin;
    else if (line.origin != 0)
      mended.moved.push_back(line.origin);
    mended.lines.push_back({std::move(line.text), staysPut ? line.origin : 0});
  }
  return mended;
}

} // namespace

Expected<std::optional<MendedChecks>>
mendChecks(ArrayRef<Line> test, ArrayRef<FileCheckCallWithInput> outputs,
           filecheck::Matcher &matcher) {
  std::string text = testfile::textOf(test);
  std::vector<std::optional<filecheck::Failure>> failures;
  for (const FileCheckCallWithInput &output : outputs)
    if (Error error = matcher.firstFailure(output.call, text, output.input)
                          .moveInto(failures.emplace_back()))
      return error;
  if (llvm::none_of(failures,
                    [](const auto &failure) { return failure.has_value(); }))
    return std::nullopt;

  std::vector<StringRef> lines;
  for (const Line &line : test)
    lines.emplace_back(line.text);
  PrefixSet prefixes;
  for (const FileCheckCallWithInput &output : outputs)
    prefixes.insert_range(output.call.prefixes);
  CaptureNamer namer(lines, std::move(prefixes));
  std::deque<TokenizedCheckList> checkLists;
  std::vector<PlannedChecksOfFileCheckCall> plans;
  Diagnostics notes;
  for (auto [checked, failure] : llvm::zip_equal(outputs, failures)) {
    const TokenizedCheckList &checkList =
        checkLists.emplace_back(lines, checked.call);
    plans.push_back({&checkList});
    if (!failure)
      continue;
    if (failure->isMalformed || checkList.checks.empty())
      return makeError(ErrorCode::CheckFails, failure->line, "cannot mend: {}",
                       failure->message);
    if (Error error =
            planFailingCall(checkList, checked, text, matcher, namer, notes)
                .moveInto(plans.back().plan))
      return error;
  }
  Expected<LineChanges> changes = combine(plans);
  if (!changes)
    return changes.takeError();
  if (Error error = verify(
          layOut(lines, plans, *changes, LineReferenceTarget::SameNumber),
          plans, outputs, matcher)) {
    Diagnostic failure = toDiagnostics(std::move(error)).front();
    return failure.code == ErrorCode::CheckFails
               ? changes->conflict.value_or(failure)
               : failure;
  }

  Expected<MendedChecks> mended = finish(
      lines, layOut(lines, plans, *changes, LineReferenceTarget::SameText));
  if (mended) {
    // Give at most one warning for each check, although several RUN lines may
    // read it.
    for (Diagnostic &note : notes)
      if (llvm::none_of(mended->warnings, [&](const Diagnostic &known) {
            return known.place.line == note.place.line;
          }))
        mended->warnings.push_back(std::move(note));
    llvm::append_range(mended->warnings, findWeakerChecks(plans, *changes));
  }
  return mended;
}

} // namespace recheck::edits::mending
