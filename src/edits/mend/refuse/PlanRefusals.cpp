#include "Refusals.h"

#include <deque>

#include "recheck/support/Terminal.h"

namespace recheck::edits::mending {
namespace {

/// Fails if a new or edited check would match text that `--implicit-check-not`
/// forbids. That option applies only where no check matches, so the check would
/// hide the violation.
Error refuseHiddenImplicitNots(const OutputBetweenLabels &whole,
                               const PlannedChecks &plan) {
  const TokenizedCheckList &checkList = whole.checkList;
  for (const TokenizedCheck &forbidden : checkList.implicitNots) {
    CheckWithVariableValues query(checkList, whole.output, forbidden,
                                  whole.lookup);
    for (auto [index, planned] : llvm::enumerate(plan)) {
      std::optional<CheckMatch> found = query.find(planned.span);
      if (!found || planned.span.size() == 0)
        continue;
      const auto *owner = llvm::find_if(
          ArrayRef(plan).drop_front(index),
          [](const PlannedMendedCheck &next) { return next.origin != 0; });
      const TokenizedCheck &check = checkList.checkNear(
          owner == std::to_address(plan.end()) ? UINT_MAX : owner->origin);
      if (planned.origin == 0 ||
          (planned.wording.pattern != check.directive.pattern &&
           !check.directive.pattern.contains(whole.output.shown(found->span))))
        return leaveToPerson(
            check,
            fmt::format("the output has what --implicit-check-not={} forbids",
                        forbidden.directive.pattern),
            whole.output, found->line);
    }
  }
  return Error::success();
}

/// Shows which `--implicit-check-not` is violated between the checks, and
/// where.
Error refuseViolatedImplicitNots(const OutputBetweenLabels &whole,
                                 const PlannedChecks &plan) {
  std::vector<OutputSpan> matched{{whole.range.end, whole.range.end}};
  for (const PlannedMendedCheck &planned : plan)
    matched.push_back(planned.span);
  std::ranges::sort(matched, {}, &OutputSpan::begin);
  for (const TokenizedCheck &forbidden : whole.checkList.implicitNots) {
    CheckWithVariableValues query(whole.checkList, whole.output, forbidden,
                                  whole.lookup);
    size_t begin = 0;
    for (OutputSpan span : matched) {
      if (auto found = query.find({begin, std::max(begin, span.begin)}))
        return makeError(
            ErrorCode::CheckFails, wholeFile,
            "cannot mend: the output has what --implicit-check-not={} "
            "forbids\n  output {}: {}",
            printable(forbidden.directive.pattern), found->line + 1,
            printable(whole.output.shown(whole.output.trimmedLine(found->line))
                          .take_front(400)));
      begin = std::max(begin, span.end);
    }
  }
  return Error::success();
}

/// Fails if a captured variable loses all its uses, because the output has
/// other values there. Those uses are what ties a plain check with a capture to
/// its line. Without them, it has probably matched a line that only looks like
/// the right one.
Error refuseAbandonedCaptures(const OutputBetweenLabels &whole,
                              const PlannedChecks &plan) {
  struct CaptureDefinition {
    size_t index = 0;
    /// The check has the form `[[X:%.*]] = ...`, so its purpose is to capture
    /// `X`.
    bool isResult = false;
    bool isUsed = false;
    bool isAbandoned = false;
  };
  std::deque<CaptureDefinition> definitions;
  llvm::StringMap<CaptureDefinition *> latest;
  for (auto [index, planned] : llvm::enumerate(plan)) {
    filecheck::MentionedVariables variables;
    if (!planned.wording.literal)
      variables.add(planned.wording.pattern);
    for (StringRef name : planned.abandoned)
      if (CaptureDefinition *definition = latest.lookup(name))
        definition->isAbandoned = true;
    for (StringRef name : variables.used)
      if (CaptureDefinition *definition = latest.lookup(name))
        definition->isUsed = true;
    for (StringRef name : variables.defined)
      latest[name] = &definitions.emplace_back(CaptureDefinition{
          index, name == variables.defined.front() &&
                     StringRef(planned.wording.pattern).contains("]] = ")});
  }

  for (const CaptureDefinition &definition : definitions) {
    ArrayRef<PlannedMendedCheck> link =
        ArrayRef(plan).drop_front(definition.index).take_front(2);
    if (!definition.isAbandoned || definition.isUsed ||
        link.front().origin == 0 ||
        (link.front().isVouchedFor && !definition.isResult) ||
        llvm::any_of(link, [](const PlannedMendedCheck &planned) {
          return isChained(planned.wording.kind);
        }))
      continue;
    const TokenizedCheck &check =
        whole.checkList.checkNear(link.front().origin);
    return leaveToPerson(check,
                         "the checks that used this capture now find other "
                         "values, so it may have lost its line",
                         whole.output,
                         whole.output.lineOf(link.front().span.begin));
  }
  return Error::success();
}

} // namespace

Error refuseUnsafePlan(const OutputBetweenLabels &whole,
                       const PlannedChecks &plan) {
  if (Error error = refuseHiddenImplicitNots(whole, plan))
    return error;
  if (Error error = refuseViolatedImplicitNots(whole, plan))
    return error;
  return refuseAbandonedCaptures(whole, plan);
}

} // namespace recheck::edits::mending
