// Variants with the operands of a commutative instruction exchanged.

#include "Variants.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Format.h"

namespace recheck::generate::vary {
namespace {

/// Whether exchanging the statement's operands gives a useful variant. Both
/// must be variables, since a constant is always moved to the right.
bool canCommute(const IrStatement &statement) {
  return statement.operation()->order == OpcodeFacts::Order::Commutes &&
         statement.operand(0).starts_with("%") &&
         statement.operand(1).starts_with("%") &&
         statement.operand(0) != statement.operand(1);
}

void commute(IrStatement &statement) {
  statement.swapOperands(0, 1);
  std::string predicate = statement.parse().predicate.str();
  if (predicate.size() != 3 || (predicate[1] != 'l' && predicate[1] != 'g'))
    return;
  predicate[1] = predicate[1] == 'l' ? 'g' : 'l';
  statement.setPredicate(predicate);
}

/// Whether `value` is a cast, a negation or a `not`. InstCombine moves those to
/// the right of any other value.
bool hasLowComplexity(StringRef value, const IrFunction &function) {
  auto definition =
      std::ranges::find(function.body, value, &IrStatement::result);
  if (definition == function.body.end())
    return false;
  languages::IrInstruction instruction = definition->parse();
  std::optional<llvm::APInt> left = definition->integer(0);
  std::optional<llvm::APInt> right = definition->integer(1);
  return (instruction.callee.empty() && !instruction.resultType.empty()) ||
         instruction.opcode == "fneg" ||
         (instruction.opcode == "sub" && left && left->isZero()) ||
         (instruction.opcode == "xor" && right && right->isAllOnes());
}

/// If InstCombine would exchange the operands of the statement at `index`,
/// turns the right operand into a cast too, which keeps the order. That is
/// possible only for a parameter. Gives whether the function was changed.
bool thwartReordering(IrFunction &function, size_t index) {
  std::string right = function.body[index].operand(1);
  auto parameter =
      std::ranges::find(function.parameters, right, &IrParameter::name);
  if (parameter == function.parameters.end() ||
      languages::isNumbered(right, "%") ||
      !hasLowComplexity(function.body[index].operand(0), function))
    return false;
  IrType type = parameter->type;
  if (!type.isFloatingPoint() && type.integerWidth() == 0)
    return false;

  // Use a `bitcast` from an integer or an `fptosi`, since no InstCombine fold
  // looks through those casts.
  StringRef cast = type.isFloatingPoint() ? "bitcast" : "fptosi";
  IrType from = type.withElement(
      type.isFloatingPoint()
          ? "i" + StringRef(type.mangled()).rsplit('f').second.str()
          : "double");
  *parameter = {from, "", function.unusedName(right + ".in")};
  bool hasLabel = function.body.front().text().ends_with(":");
  function.body.emplace(
      function.body.begin() + (hasLabel ? 1 : 0),
      fmt::format(
          "  {} = {} {} {} to {} ; thwart complexity-based canonicalization",
          right, cast, from.str(), parameter->name, type.str()));
  return true;
}

FunctionVariant commuteOne(const ExampleFunction &example, size_t index,
                           StringRef suffix) {
  std::string result = example.function.body[index].result();
  // If InstCombine would itself commute the example's operands, the example
  // already tests the commuted order. So the variant keeps the written order,
  // with a cast that stops the reordering.
  FunctionVariant kept = example.startVariant(
      suffix, fmt::format("The operands of {} stay in the order that "
                          "InstCombine would commute.",
                          result));
  if (example.isForInstCombine && thwartReordering(kept.function, index))
    return kept;
  FunctionVariant variant = example.startVariant(
      suffix, fmt::format("The operands of {} are commuted.", result));
  commute(variant.function.body[index]);
  if (example.isForInstCombine)
    thwartReordering(variant.function, index);
  return variant;
}

} // namespace

Variants commuteOperands(const ExampleFunction &example) {
  const IrFunction &function = example.function;
  std::vector<size_t> indices = function.subjects();
  std::erase_if(
      indices, [&](size_t index) { return !canCommute(function.body[index]); });
  Variants variants;
  for (size_t index : llvm::reverse(indices))
    variants.push_back(commuteOne(example, index,
                                  indices.size() == 1
                                      ? "commute"
                                      : "commute_" + function.labelOf(index)));
  // Two commutative instructions give four orders, and reviewers ask for all of
  // them. Add the order with both commuted.
  if (indices.size() == 2) {
    FunctionVariant &both = variants.emplace_back(example.startVariant(
        "commute_both",
        fmt::format("The operands of {} and of {} are commuted.",
                    function.body[indices[0]].result(),
                    function.body[indices[1]].result())));
    for (size_t index : indices)
      commute(both.function.body[index]);
  }
  return variants;
}

} // namespace recheck::generate::vary
