#include "recheck/exec/Features.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace recheck::exec {
namespace {

/// The first condition of a `keyword` line that `matches`, as a reason.
std::string findCondition(ArrayRef<lit::Directive> directives,
                          lit::Directive::Keyword keyword, StringRef spelling,
                          function_ref<bool(StringRef)> matches) {
  for (const lit::Directive &directive : directives)
    if (directive.keyword == keyword)
      for (StringRef condition : llvm::split(directive.text, ','))
        if (!condition.trim().empty() && matches(condition))
          return fmt::format("{}: {}", spelling, condition.trim());
  return "";
}

} // namespace

lit::Truth Features::has(StringRef feature, bool askForTargets) const {
  if (llvm::is_contained(configured, feature) || feature == "shell")
    return true;
  if (feature == "asserts")
    return toolchain.hasAssertions();
  if (feature.consume_back("-registered-target"))
    return askForTargets ? toolchain.hasTarget(feature) : std::nullopt;
  if (feature.consume_front("system-") && !feature.contains("{{"))
    return feature == llvm::Triple::getOSTypeName(
                          llvm::Triple(llvm::sys::getProcessTriple()).getOS());
  return std::nullopt;
}

bool Features::holds(StringRef condition) const {
  return lit::evaluateCondition(
             condition, [&](StringRef feature) -> lit::Truth {
               return has(feature, /*askForTargets=*/true).value_or(false);
             }) == true;
}

std::string Features::reasonToSkip(ArrayRef<lit::Directive> directives) const {
  auto is = [&](bool wanted) {
    return [this, wanted](StringRef condition) {
      return lit::evaluateCondition(condition, [&](StringRef feature) {
               return has(feature, /*askForTargets=*/false);
             }) == wanted;
    };
  };
  using enum lit::Directive::Keyword;
  std::string reason = findCondition(directives, XFail, "XFAIL", is(true));
  if (reason.empty())
    reason = findCondition(directives, Unsupported, "UNSUPPORTED", is(true));
  if (reason.empty())
    reason = findCondition(directives, Requires, "REQUIRES", is(false));
  return reason;
}

std::string
Features::reasonForFailure(ArrayRef<lit::Directive> directives) const {
  return findCondition(
      directives, lit::Directive::Keyword::Requires, "REQUIRES",
      [&](StringRef condition) {
        return lit::evaluateCondition(
                   condition, [&](StringRef feature) -> lit::Truth {
                     lit::Truth known = has(feature, /*askForTargets=*/true);
                     // With no compiler to ask, that is the failure to report.
                     return known.value_or(
                         feature == "asserts" ||
                         feature.ends_with("-registered-target"));
                   }) == false;
      });
}

} // namespace recheck::exec
