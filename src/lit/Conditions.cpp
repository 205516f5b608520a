#include "recheck/lit/Conditions.h"

#include "recheck/support/Text.h"

namespace recheck::lit {
namespace {

/// Combines two values that may be unknown: by `||` if `decisive` is true, `&&`
/// if it is false.
ConditionValue combine(ConditionValue left, ConditionValue right,
                       bool decisive) {
  if (left == decisive || right == decisive)
    return decisive;
  return left && right ? ConditionValue(!decisive) : std::nullopt;
}

class LitConditionParser {
public:
  LitConditionParser(StringRef text,
                     function_ref<ConditionValue(StringRef)> hasFeature)
      : text(text), hasFeature(hasFeature) {}

  ConditionValue parse() {
    ConditionValue value = parseOr();
    return malformed || !text.trim().empty() ? std::nullopt : value;
  }

private:
  static constexpr unsigned maxDepth = 64;

  bool consume(StringRef token) {
    text = text.ltrim();
    return text.consume_front(token);
  }

  ConditionValue parseOr() {
    ConditionValue value = parseAnd();
    while (consume("||"))
      value = combine(value, parseAnd(), true);
    return value;
  }

  ConditionValue parseAnd() {
    ConditionValue value = parseNot();
    while (consume("&&"))
      value = combine(value, parseNot(), false);
    return value;
  }

  ConditionValue parseNot() {
    bool negated = false;
    while (consume("!"))
      negated = !negated;
    ConditionValue value = parseOperand();
    return value ? ConditionValue(*value != negated) : std::nullopt;
  }

  ConditionValue parseOperand() {
    if (depth < maxDepth && consume("(")) {
      ++depth;
      ConditionValue value = parseOr();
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
  function_ref<ConditionValue(StringRef)> hasFeature;
  unsigned depth = 0;
  bool malformed = false;
};

} // namespace

ConditionValue
evaluateCondition(StringRef condition,
                  function_ref<ConditionValue(StringRef)> hasFeature) {
  return LitConditionParser(condition, hasFeature).parse();
}

} // namespace recheck::lit
