#include "recheck/lit/Features.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace recheck::lit {
namespace {

/// `||` if `decisive` is true, `&&` if it is false.
Truth combine(Truth left, Truth right, bool decisive) {
  if (left == decisive || right == decisive)
    return decisive;
  return left && right ? Truth(!decisive) : std::nullopt;
}

class ConditionParser {
public:
  ConditionParser(StringRef text, function_ref<Truth(StringRef)> hasFeature)
      : text(text), hasFeature(hasFeature) {}

  Truth parse() {
    Truth value = parseOr();
    return malformed || !text.trim().empty() ? std::nullopt : value;
  }

private:
  static constexpr unsigned maxDepth = 64;

  bool consume(StringRef token) {
    text = text.ltrim();
    return text.consume_front(token);
  }

  Truth parseOr() {
    Truth value = parseAnd();
    while (consume("||"))
      value = combine(value, parseAnd(), true);
    return value;
  }

  Truth parseAnd() {
    Truth value = parseNot();
    while (consume("&&"))
      value = combine(value, parseNot(), false);
    return value;
  }

  Truth parseNot() {
    bool negated = false;
    while (consume("!"))
      negated = !negated;
    Truth value = parseOperand();
    return value ? Truth(*value != negated) : std::nullopt;
  }

  Truth parseOperand() {
    if (depth < maxDepth && consume("(")) {
      ++depth;
      Truth value = parseOr();
      --depth;
      malformed |= !consume(")");
      return value;
    }
    StringRef start = text;
    while (true) {
      consumeWhile(text, [](char c) {
        return isWordChar(c) || StringRef("-+=.*").contains(c);
      });
      if (!text.consume_front("{{"))
        break;
      text = text.split("}}").second;
    }
    StringRef feature = start.drop_back(text.size());
    malformed |= feature.empty();
    if (feature == "true" || feature == "*")
      return true;
    return hasFeature(feature);
  }

  StringRef text;
  function_ref<Truth(StringRef)> hasFeature;
  unsigned depth = 0;
  bool malformed = false;
};

/// The first condition of a `keyword` line that `matches`, as a reason.
std::string findCondition(ArrayRef<Directive> directives,
                          Directive::Keyword keyword, StringRef spelling,
                          function_ref<bool(StringRef)> matches) {
  for (const Directive &directive : directives)
    if (directive.keyword == keyword)
      for (StringRef condition : llvm::split(directive.text, ','))
        if (!condition.trim().empty() && matches(condition))
          return (spelling + ": " + condition.trim()).str();
  return "";
}

} // namespace

Truth evaluateCondition(StringRef condition,
                        function_ref<Truth(StringRef)> hasFeature) {
  return ConditionParser(condition, hasFeature).parse();
}

Truth Features::has(StringRef feature, bool askForTargets) const {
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
  return evaluateCondition(condition, [&](StringRef feature) -> Truth {
           return has(feature, /*askForTargets=*/true).value_or(false);
         }) == true;
}

std::string Features::reasonToSkip(ArrayRef<Directive> directives) const {
  auto is = [&](bool wanted) {
    return [this, wanted](StringRef condition) {
      return evaluateCondition(condition, [&](StringRef feature) {
               return has(feature, /*askForTargets=*/false);
             }) == wanted;
    };
  };
  using enum Directive::Keyword;
  std::string reason = findCondition(directives, XFail, "XFAIL", is(true));
  if (reason.empty())
    reason = findCondition(directives, Unsupported, "UNSUPPORTED", is(true));
  if (reason.empty())
    reason = findCondition(directives, Requires, "REQUIRES", is(false));
  return reason;
}

std::string Features::reasonForFailure(ArrayRef<Directive> directives) const {
  return findCondition(
      directives, Directive::Keyword::Requires, "REQUIRES",
      [&](StringRef condition) {
        return evaluateCondition(condition, [&](StringRef feature) -> Truth {
                 Truth known = has(feature, /*askForTargets=*/true);
                 // With no compiler to ask, that is the failure to report.
                 return known.value_or(feature == "asserts" ||
                                       feature.ends_with("-registered-target"));
               }) == false;
      });
}

} // namespace recheck::lit
