// Variants of calls, loads, stores and shuffles, whose types stay as they are.

#include "Variants.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::generate::vary {
namespace {

/// Adds `word` and a blank at `position` of the statement, or removes them if
/// they are there.
void toggleWord(const ExampleFunction &example, size_t index, StringRef word,
                size_t position, Variants &variants) {
  const IrStatement &statement = example.function.body[index];
  std::string text = statement.text();
  size_t found = replaceAll(text + " ", "\t", " ").find(" " + word.str() + " ");
  bool isPresent = found != std::string::npos;
  if (isPresent)
    text.erase(found + 1, word.size() + 1);
  else
    text.insert(position, word == "tail" ? "tail " : " " + word.str());
  variants.push_back(example.startVariant(
      fmt::format("{}_{}{}", example.function.labelOf(index),
                  isPresent ? "no_" : "", word),
      fmt::format("{} is {}{}.", statement.describe(), isPresent ? "not " : "",
                  word == "tail" ? "a tail call" : word)));
  variants.back().function.body[index] =
      IrStatement(StringRef(text).rtrim().str());
}

/// Toggles `nobuiltin` on the call at `index`. When it is added, the other
/// calls of that callee get it too, since only the compiler's output shows
/// which call is folded.
void toggleNoBuiltin(const ExampleFunction &example, size_t index,
                     Variants &variants) {
  const IrStatement &last = example.function.body[index];
  StringRef callee = last.parse().callee;
  toggleWord(example, index, "nobuiltin", last.text().rfind(')') + 1, variants);
  if (StringRef(last.text()).contains("nobuiltin"))
    return;
  FunctionVariant &variant = variants.back();
  variant.needsFoldOfCallee = callee;
  for (IrStatement &call : variant.function.body)
    if (std::string text = call.text();
        call.parse().callee == callee &&
        !StringRef(text).contains("nobuiltin")) {
      call = IrStatement(text.insert(text.rfind(')') + 1, " nobuiltin"));
      variant.comment = fmt::format("Each call of {} is nobuiltin.", callee);
    }
}

/// Flips each constant such as the `i1 false` of `llvm.abs` or `llvm.memcpy`.
void flipBooleanArguments(const ExampleFunction &example, size_t index,
                          Variants &variants) {
  const IrStatement &call = example.function.body[index];
  for (size_t argument = 0; argument < call.operandCount(); ++argument) {
    std::string old = call.operand(argument);
    if (old != "true" && old != "false")
      continue;
    StringRef flipped = old == "true" ? "false" : "true";
    variants.push_back(example.startVariant(
        fmt::format("{}_{}", example.function.labelOf(index), flipped),
        fmt::format("{} passes {} instead of {}.", call.describe(), flipped,
                    old)));
    variants.back().function.body[index].setOperand(argument, flipped);
  }
}

/// Adds variants of the call at `index` in which a constant argument becomes a
/// parameter. If the call has no constant, its last numeric argument becomes
/// zero.
void changeArguments(const ExampleFunction &example, size_t index,
                     Variants &variants) {
  const IrStatement &call = example.function.body[index];
  std::string label = example.function.labelOf(index);
  bool isIntrinsic = call.parse().callee.starts_with("@llvm.");
  std::optional<size_t> lastNumber;
  bool hasConstant = false;
  for (size_t argument = 0; argument < call.operandCount(); ++argument) {
    IrType type = call.operandType(argument);
    if (call.operand(argument).starts_with("%") ||
        call.operand(argument) == "poison") {
      if (type.isFloatingPoint() || type.integerWidth() != 0)
        lastNumber = argument;
      continue;
    }
    hasConstant |= !isIntrinsic || call.integer(argument);
    // Do not turn an intrinsic's scalar constant into a variable, since most
    // such arguments must be constants.
    if ((isIntrinsic && !type.isVector()) || call.operand(argument).empty())
      continue;
    FunctionVariant &variant = variants.emplace_back(
        example.startVariant(fmt::format("{}_variable_arg{}", label, argument),
                             fmt::format("{} passes a variable as argument {}.",
                                         call.describe(), argument)));
    variant.function.body[index].setOperand(
        argument, variant.function.addParameter(type, "%arg"));
  }
  if (hasConstant || !lastNumber)
    return;
  variants.push_back(example.startVariant(
      label + "_zero",
      fmt::format("{} passes zero instead of {}.", call.describe(),
                  call.operand(*lastNumber))));
  variants.back().function.body[index].setOperand(
      *lastNumber, IrConstant::zero(call.operandType(*lastNumber))
                       .str(call.operandType(*lastNumber)));
}

void poisonMaskLane(const ExampleFunction &example, size_t index,
                    Variants &variants) {
  const IrStatement &shuffle = example.function.body[index];
  IrType type = shuffle.operandType(2);
  std::optional<IrConstant> mask = shuffle.constant(2);
  if (!mask || !type.isVector() || type.isScalable)
    return;
  mask->lanes.resize(type.lanes, std::string(mask->lanes.front()));
  mask->lanes.back() = "poison";
  variants.push_back(example.startVariant(
      example.function.labelOf(index) + "_poison_mask",
      fmt::format("The mask of {} has a poison lane.", shuffle.result())));
  variants.back().function.body[index].setConstant(2, *mask);
}

} // namespace

Variants toggleEffects(const ExampleFunction &example) {
  Variants variants;
  // Vary only one load, one store and one call of each callee.
  llvm::StringSet<> seen;
  std::vector<size_t> subjects = example.function.subjects();
  for (size_t index : llvm::reverse(subjects)) {
    const IrStatement &statement = example.function.body[index];
    languages::IrInstruction instruction = statement.parse();
    StringRef text = statement.text();
    StringRef opcode = instruction.opcode;
    size_t start = opcode.begin() - text.begin();
    if (!seen.insert((opcode + instruction.callee).str()).second)
      continue;
    if ((opcode == "load" || opcode == "store") && !text.contains(" atomic "))
      toggleWord(example, index, "volatile", start + opcode.size(), variants);
    if (opcode != "call")
      continue;
    flipBooleanArguments(example, index, variants);
    if (instruction.callee.starts_with("@llvm."))
      continue;
    if (!example.isForBackend)
      toggleNoBuiltin(example, index, variants);
    else if (!containsAny(text, {"musttail", "notail"}))
      toggleWord(example, index, "tail", start, variants);
  }
  return variants;
}

Variants changeArgumentsAndMasks(const ExampleFunction &example) {
  Variants variants;
  std::vector<size_t> subjects = example.function.subjects();
  for (size_t index : llvm::reverse(subjects)) {
    StringRef name = example.function.body[index].operation()->name;
    if (name == "call")
      changeArguments(example, index, variants);
    else if (name == "shufflevector")
      poisonMaskLane(example, index, variants);
  }
  return variants;
}

} // namespace recheck::generate::vary
