#include "TypeClasses.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::generate::vary {
namespace {

using Form = OpcodeFacts::Form;

/// The parts of one instruction that share a type.
struct OperandsOfSameType {
  std::vector<size_t> operands;
  bool hasResult = false;
};

/// Groups the operands and the result of `statement` by the type that they must
/// share. Empty for an instruction whose types must stay.
std::vector<OperandsOfSameType>
findSameTypeParts(const IrStatement &statement) {
  const OpcodeFacts *operation = statement.operation();
  std::vector<size_t> all;
  llvm::append_range(all, llvm::seq(statement.operandCount()));
  switch (operation == nullptr || all.empty() ? Form::Fixed : operation->form) {
  case Form::Uniform:
    return {{all, true}};
  case Form::Compare:
  case Form::Cast:
    return {{all}, {{}, true}};
  case Form::Select:
    return {{{0}}, {ArrayRef(all).drop_front().vec(), true}};
  case Form::Intrinsic:
    std::erase_if(all, [&](size_t index) {
      return statement.operandType(index) != statement.resultType();
    });
    return {{all, true}};
  case Form::Return:
    return {{all}};
  case Form::Fixed:
    return {};
  }
  llvm_unreachable("each form has a case");
}

std::vector<std::string> valuesIn(const OperandsOfSameType &parts,
                                  const IrStatement &statement) {
  std::vector<std::string> values;
  for (size_t index : parts.operands)
    if (std::string value = statement.operand(index); value.starts_with("%"))
      values.push_back(value);
  if (parts.hasResult)
    values.push_back(statement.result());
  return values;
}

IrConstant convertConstant(const IrStatement &statement, size_t index,
                           IrConstant constant, const IrType &type) {
  std::optional<llvm::APInt> number = statement.integer(index);
  if (number && type.element == "ptr")
    return {{"null"}};
  unsigned width = type.integerWidth();
  if (!number || width == 0 || width == number->getBitWidth())
    return constant;
  if (statement.operation()->isShift() && index == 1 &&
      *number == number->getBitWidth() - 1)
    return IrConstant::splat({width, width - 1});
  // In a `select`, a constant that equals the old bit width becomes the new
  // width, since that is what `cttz` and `ctlz` give for zero.
  if (*number == number->getBitWidth() && statement.parse().opcode == "select")
    return IrConstant::splat({width, width});
  if (number->isMinSignedValue())
    return IrConstant::splat(llvm::APInt::getSignedMinValue(width));
  if (number->isMaxSignedValue())
    return IrConstant::splat(llvm::APInt::getSignedMaxValue(width));
  return IrConstant::splat(number->sextOrTrunc(width));
}

void changeParts(IrStatement &statement, const OperandsOfSameType &parts,
                 const IrType &type) {
  // Two operands may share one spelling of their type, so the constants are
  // read before any type changes.
  for (size_t index : parts.operands)
    if (std::optional<IrConstant> constant = statement.constant(index))
      statement.setOperand(
          index, convertConstant(statement, index, *constant, type).str(type));
  for (size_t index : parts.operands)
    statement.setOperandType(index, type);
  if (parts.hasResult && !statement.parse().resultType.empty())
    statement.setResultType(type);
}

bool dependsOnType(StringRef attribute) {
  return attribute.starts_with("range(") || attribute == "zeroext" ||
         attribute == "signext";
}

} // namespace

std::vector<IrValuesThatMustShareType>
findTypeClasses(const IrFunction &function) {
  std::vector<std::pair<std::string, IrType>> values;
  for (const IrParameter &parameter : function.parameters)
    values.emplace_back(parameter.name, parameter.type);
  llvm::StringMap<std::string> leaders;
  auto leaderOf = [&](std::string value) {
    while (leaders.contains(value))
      value = leaders[value];
    return value;
  };
  llvm::StringSet<> fixed;
  llvm::StringSet<> returned;
  for (const IrStatement &statement : function.body) {
    if (!statement.result().empty())
      values.emplace_back(statement.result(),
                          statement.resultType().value_or(IrType()));
    std::vector<OperandsOfSameType> all = findSameTypeParts(statement);
    if (all.empty()) {
      fixed.insert_range(statement.usedValues());
      fixed.insert(statement.result());
    }
    if (statement.parse().opcode == "ret")
      returned.insert_range(statement.usedValues());
    for (const OperandsOfSameType &parts : all) {
      std::vector<std::string> same = valuesIn(parts, statement);
      for (const std::string &value : same)
        if (leaderOf(value) != leaderOf(same.front()))
          leaders[leaderOf(value)] = leaderOf(same.front());
    }
  }

  std::vector<IrValuesThatMustShareType> classes;
  llvm::StringMap<size_t> indices;
  for (const auto &[value, type] : values) {
    auto [entry, isNew] = indices.try_emplace(leaderOf(value), classes.size());
    IrValuesThatMustShareType &own =
        isNew ? classes.emplace_back(IrValuesThatMustShareType{type})
              : classes[entry->second];
    own.values.push_back(value);
    own.isReturned |= returned.contains(value);
    own.isFixed |= fixed.contains(value);
  }
  return classes;
}

std::vector<size_t> typedOperands(const IrStatement &statement) {
  std::vector<size_t> indices;
  for (const OperandsOfSameType &parts : findSameTypeParts(statement))
    llvm::append_range(indices, parts.operands);
  return indices;
}

void changeType(IrFunction &function, const IrValuesThatMustShareType &changed,
                const IrType &type) {
  auto isChanged = [&](StringRef value) {
    return llvm::is_contained(changed.values, value);
  };
  for (IrParameter &parameter : function.parameters) {
    if (!isChanged(parameter.name))
      continue;
    std::vector<StringRef> attributes =
        languages::splitIrWords(parameter.attributes);
    std::erase_if(attributes, dependsOnType);
    parameter = {type, llvm::join(attributes, " "), parameter.name};
  }
  if (changed.isReturned) {
    function.returnType = type;
    std::erase_if(function.prefix, dependsOnType);
  }
  for (IrStatement &statement : function.body)
    for (const OperandsOfSameType &parts : findSameTypeParts(statement))
      if (llvm::any_of(valuesIn(parts, statement), isChanged) ||
          (changed.isReturned && statement.parse().opcode == "ret"))
        changeParts(statement, parts, type);
}

bool hasValidCasts(const IrFunction &function) {
  return llvm::all_of(function.body, [](const IrStatement &statement) {
    StringRef opcode = statement.parse().opcode;
    if (!llvm::is_contained({"trunc", "zext", "sext"}, opcode))
      return true;
    unsigned from = statement.operandType(0).integerWidth();
    unsigned to = statement.resultType().value_or(IrType()).integerWidth();
    return opcode == "trunc" ? from > to : from < to;
  });
}

} // namespace recheck::generate::vary
