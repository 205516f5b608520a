// Variants with the `select` form of a boolean `and` or `or`, or the reverse.
// Only the `select` keeps a poison second operand from reaching the result.

#include "Variants.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::generate::vary {
namespace {

/// Rewrites a boolean `and` or `or` as a `select`, without the `%result =`.
/// Empty for any other statement.
std::string asSelect(const IrStatement &statement) {
  StringRef opcode = statement.parse().opcode;
  IrType type = statement.operandType(0);
  if ((opcode != "and" && opcode != "or") || type.integerWidth() != 1)
    return "";
  bool isAnd = opcode == "and";
  std::string other = statement.operand(1);
  std::string constant = IrConstant{{isAnd ? "false" : "true"}}.str(type);
  return fmt::format("select {0} {1}, {0} {2}, {0} {3}", type.str(),
                     statement.operand(0), isAnd ? other : constant,
                     isAnd ? constant : other);
}

/// Rewrites a `select` such as `select i1 %a, i1 %b, i1 false` as an `and` or
/// `or`, without the `%result =`. Empty if it has no such form.
std::string asBitwise(const IrStatement &statement) {
  IrType type = statement.operandType(0);
  if (statement.parse().opcode != "select" || statement.operandType(1) != type)
    return "";
  std::optional<llvm::APInt> ifTrue = statement.integer(1);
  std::optional<llvm::APInt> ifFalse = statement.integer(2);
  bool isAnd = ifFalse && ifFalse->isZero();
  if (!isAnd && !(ifTrue && ifTrue->isOne()))
    return "";
  return fmt::format("{} {} {}, {}", isAnd ? "and" : "or", type.str(),
                     statement.operand(0), statement.operand(isAnd ? 1 : 2));
}

} // namespace

Variants switchLogicalForm(const ExampleFunction &example) {
  const IrFunction &function = example.function;
  std::vector<size_t> indices = function.subjects();
  std::erase_if(indices, [&](size_t index) {
    const IrStatement &statement = function.body[index];
    return asSelect(statement).empty() && asBitwise(statement).empty();
  });
  Variants variants;
  for (size_t index : llvm::reverse(indices)) {
    const IrStatement &statement = function.body[index];
    bool becomesSelect = !asSelect(statement).empty();
    std::string suffix = becomesSelect ? "logical" : "bitwise";
    variants.push_back(example.startVariant(
        indices.size() == 1 ? suffix : suffix + "_" + function.labelOf(index),
        fmt::format("{} is in its {} form.", statement.result(),
                    becomesSelect ? "select" : "bitwise")));
    variants.back().function.body[index] = IrStatement(fmt::format(
        "{}{} = {}", indentOf(statement.text()), statement.result(),
        becomesSelect ? asSelect(statement) : asBitwise(statement)));
  }
  return variants;
}

} // namespace recheck::generate::vary
