#include "recheck/lit/Conditions.h"

#include "recheck/support/Text.h"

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

} // namespace

Truth evaluateCondition(StringRef condition,
                        function_ref<Truth(StringRef)> hasFeature) {
  return ConditionParser(condition, hasFeature).parse();
}

} // namespace recheck::lit
