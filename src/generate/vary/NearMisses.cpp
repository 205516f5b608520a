// Variants that break one condition which a fold of the example may rest on.

#include "TypeClasses.h"
#include "Variants.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::generate::vary {
namespace {

/// Identifies an operand by the index of its statement and its index there.
struct OperandPosition {
  size_t statement;
  size_t index;
};

/// The operands that may get another value.
std::vector<size_t> changeableOperands(const IrStatement &statement) {
  std::vector<size_t> indices = typedOperands(statement);
  if (statement.operation()->name == "store" && statement.integer(0))
    return {0};
  if (!llvm::is_contained({"call", "insertelement", "extractelement"},
                          statement.operation()->name))
    return indices;
  for (size_t index = 0; index < statement.operandCount(); ++index)
    if (statement.operandType(index).integerWidth() != 0 &&
        (statement.parse().opcode == "call" ||
         index + 1 == statement.operandCount()))
      indices.push_back(index);
  return indices;
}

/// The changeable operands of the varied statements, from the result backwards.
std::vector<OperandPosition> findOperandPlaces(const IrFunction &function) {
  std::vector<OperandPosition> places;
  std::vector<size_t> subjects = function.subjects();
  for (size_t statement : llvm::reverse(subjects))
    for (size_t index : changeableOperands(function.body[statement]))
      places.push_back({statement, index});
  return places;
}

std::string nearPredicate(const IrStatement &compare) {
  std::string predicate = compare.parse().predicate.str();
  if (predicate == "eq" || predicate == "ne")
    return predicate == "eq" ? "ne" : "eq";
  if (predicate == "ord" || predicate == "uno")
    return predicate == "ord" ? "uno" : "ord";
  if (predicate.size() != 3)
    return "";
  std::optional<llvm::APInt> bound = compare.integer(1);
  // For a signed compare with 0 or -1, exchange less and greater. Making the
  // compare unsigned, as for other constants, would make it trivial.
  if (predicate[0] == 's' && bound && (bound->isZero() || bound->isAllOnes()))
    predicate[1] = predicate[1] == 'l' ? 'g' : 'l';
  else if (predicate[0] != 'u')
    predicate[0] = 'u';
  else
    predicate[0] = compare.parse().opcode == "icmp" ? 's' : 'o';
  return predicate;
}

/// Renames `value` after the opcode `to`, if it was named after the opcode
/// `from`, as in `%and1 = and`.
void renameAfterOpcode(IrFunction &function, const std::string &value,
                       StringRef from, StringRef to) {
  if (StringRef(value).drop_front().rtrim("0123456789") != from)
    return;
  std::string name = function.unusedName("%" + to.str());
  for (IrStatement &statement : function.body)
    statement.renameValue(value, name);
}

void addNearOperation(const ExampleFunction &example, size_t index,
                      Variants &variants) {
  const IrStatement &statement = example.function.body[index];
  const OpcodeFacts &operation = *statement.operation();
  bool isCompare = operation.form == OpcodeFacts::Form::Compare;
  std::string near =
      isCompare ? nearPredicate(statement) : operation.nearMiss.str();
  if (near.empty())
    return;
  StringRef old =
      isCompare ? statement.parse().predicate : StringRef(operation.name);
  StringRef shortName = near;
  shortName.consume_front("llvm.");
  shortName.consume_front("vector.reduce.");
  FunctionVariant &variant = variants.emplace_back(example.startVariant(
      fmt::format("{}_{}{}", example.function.labelOf(index),
                  isCompare ? "" : "as_", asWordOfName(shortName)),
      ""));
  if (isCompare) {
    variant.function.body[index].setPredicate(near);
  } else {
    variant.function.body[index].setOperation(*findOperation(near));
    renameAfterOpcode(variant.function, statement.result(), old, near);
  }
  variant.comment = variant.function.hasValue(statement.result())
                        ? fmt::format("{} uses {} instead of {}.",
                                      statement.describe(), near, old)
                        : fmt::format("The {} is changed to {}.", old, near);
}

void addSwappedOperands(const ExampleFunction &example, size_t index,
                        Variants &variants) {
  const IrStatement &statement = example.function.body[index];
  bool hasCondition =
      llvm::is_contained({"select", "br"}, statement.operation()->name);
  size_t first = hasCondition ? 1 : 0;
  // Do not swap if an operand is a constant, unless the instruction is a
  // `select` or a `br`. A result such as `sub %x, 0` would only be simplified.
  if (statement.operation()->order != OpcodeFacts::Order::Matters ||
      statement.operandCount() < first + 2 ||
      statement.operandType(first) != statement.operandType(first + 1) ||
      (!hasCondition && (statement.constant(0) || statement.constant(1))))
    return;
  variants.push_back(example.startVariant(
      "swapped_" + example.function.labelOf(index),
      fmt::format("The {} of {} are swapped.",
                  hasCondition ? "arms" : "operands", statement.describe())));
  variants.back().function.body[index].swapOperands(first, first + 1);
}

void addMismatchedValues(const ExampleFunction &example, Variants &variants) {
  const IrFunction &function = example.function;
  std::vector<OperandPosition> places = findOperandPlaces(function);
  auto valueAt = [&](OperandPosition place) {
    return function.body[place.statement].operand(place.index);
  };
  for (OperandPosition place : places) {
    std::string value = valueAt(place);
    auto count = llvm::count(llvm::map_range(places, valueAt), value);
    if (!value.starts_with("%") || count < 2)
      continue;
    const IrStatement &user = function.body[place.statement];
    FunctionVariant &variant = variants.emplace_back(example.startVariant(
        "mismatch_" + asWordOfName(value) +
            (count > 2 ? "_" + function.labelOf(place.statement) : ""),
        ""));
    std::string other = variant.function.addParameter(
        user.operandType(place.index),
        languages::isNumbered(value, "%") ? "%other" : value + ".other");
    variant.function.body[place.statement].setOperand(place.index, other);
    variant.comment =
        fmt::format("{} uses {} instead of {}.", user.describe(), other, value);
  }
}

/// An integer constant, and all the operands that have it.
struct ConstantWithItsUses {
  llvm::APInt number;
  std::vector<OperandPosition> places;
  bool isShiftAmount = false;
  /// The constant is a lane's index or a call's argument, whose limits we do
  /// not know.
  bool hasUnknownRange = false;

  llvm::APInt offByOne() const {
    llvm::APInt next = number + 1;
    bool isOutOfRange = (isShiftAmount && next.uge(next.getBitWidth())) ||
                        number.isAllOnes() || number.isMaxSignedValue() ||
                        (hasUnknownRange && !number.isZero());
    return isOutOfRange ? number - 1 : next;
  }

  llvm::APInt limit() const {
    unsigned width = number.getBitWidth();
    return isShiftAmount ? llvm::APInt(width, width - 1)
                         : llvm::APInt::getSignedMinValue(width);
  }
};

std::vector<ConstantWithItsUses> findConstantUses(const IrFunction &function) {
  std::vector<ConstantWithItsUses> all;
  for (OperandPosition place : findOperandPlaces(function)) {
    const IrStatement &statement = function.body[place.statement];
    std::optional<llvm::APInt> number = statement.integer(place.index);
    if (!number || number->getBitWidth() == 1)
      continue;
    auto uses = llvm::find_if(all, [&](const ConstantWithItsUses &each) {
      return each.number.getBitWidth() == number->getBitWidth() &&
             each.number == *number;
    });
    if (uses == all.end())
      uses = all.insert(uses, {*number});
    uses->places.push_back(place);
    uses->hasUnknownRange |=
        statement.operation()->form == OpcodeFacts::Form::Fixed;
    uses->isShiftAmount |= statement.operation()->isShift() && place.index == 1;
  }
  return all;
}

FunctionVariant withConstant(const ExampleFunction &example,
                             ArrayRef<OperandPosition> places,
                             const llvm::APInt &number, StringRef suffix) {
  const IrStatement &first = example.function.body[places.front().statement];
  IrConstant constant = IrConstant::splat(number);
  std::string old = first.constant(places.front().index)->lanes.front();
  FunctionVariant variant =
      places.size() == 1
          ? example.startVariant(
                example.function.labelOf(places.front().statement) + "_" +
                    suffix.str(),
                fmt::format("{} uses {} instead of {}.", first.describe(),
                            constant.lanes.front(), old))
          : example.startVariant("all_" + suffix.str(),
                                 fmt::format("Every {} is changed to {}.", old,
                                             constant.lanes.front()));
  for (OperandPosition place : places)
    variant.function.body[place.statement].setConstant(place.index, constant);
  return variant;
}

} // namespace

Variants makeNearMisses(const ExampleFunction &example) {
  Variants variants;
  std::vector<size_t> subjects = example.function.subjects();
  std::vector<ConstantWithItsUses> constants =
      findConstantUses(example.function);
  for (size_t index : llvm::reverse(subjects))
    addNearOperation(example, index, variants);
  addMismatchedValues(example, variants);
  for (const ConstantWithItsUses &uses : constants)
    for (OperandPosition place : uses.places)
      variants.push_back(
          withConstant(example, place, uses.offByOne(), "off_by_one"));
  for (size_t index : llvm::reverse(subjects))
    addSwappedOperands(example, index, variants);
  for (const ConstantWithItsUses &uses : constants) {
    variants.push_back(
        withConstant(example, uses.places, uses.offByOne(), "off_by_one"));
    // Add a variant with an extreme value for the constant, unless it is zero
    // or all-ones, which are extreme already.
    if (!uses.number.isZero() && !uses.number.isAllOnes() &&
        !uses.hasUnknownRange)
      variants.push_back(
          withConstant(example, uses.places, uses.limit(), "limit"));
  }
  return variants;
}

} // namespace recheck::generate::vary
