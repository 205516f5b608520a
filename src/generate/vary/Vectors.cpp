// Variants on vectors: with splat constants, with a poison lane, and with
// constants that differ from lane to lane.

#include "TypeClasses.h"
#include "Variants.h"

namespace recheck::generate::vary {
namespace {

/// Chooses the length of a variant's vectors: two lanes for a pass on IR, and
/// for a backend enough to fill a 128-bit register.
unsigned chooseLanes(const ExampleFunction &example,
                     ArrayRef<IrValuesThatMustShareType> classes) {
  unsigned widest = 8;
  for (const IrValuesThatMustShareType &each : classes) {
    unsigned width = 64;
    if (each.type.integerWidth() != 0)
      width = each.type.integerWidth();
    else if (each.type.isFloatingPoint())
      StringRef(each.type.mangled()).ltrim("bf").getAsInteger(10, width);
    widest = std::max(widest, llvm::bit_ceil(width));
  }
  return example.isForBackend ? std::max(128 / widest, 2U) : 2;
}

bool hasOnlySplats(const IrFunction &function) {
  return llvm::all_of(function.body, [](const IrStatement &statement) {
    return llvm::all_of(typedOperands(statement), [&](size_t index) {
      std::optional<IrConstant> constant = statement.constant(index);
      return !constant || constant->lanes.size() == 1;
    });
  });
}

/// Replaces the second lane of each splat by what `otherLane` gives for the
/// operand, unless that is empty. Gives whether any lane has changed.
bool replaceSecondLanes(
    IrFunction &function,
    function_ref<std::string(const IrStatement &, size_t)> otherLane) {
  bool hasChanged = false;
  for (IrStatement &statement : function.body)
    for (size_t index : typedOperands(statement)) {
      IrType type = statement.operandType(index);
      std::optional<IrConstant> constant = statement.constant(index);
      if (!constant || constant->lanes.size() != 1 || type.lanes < 2 ||
          type.isScalable || statement.result().empty())
        continue;
      std::string lane = otherLane(statement, index);
      if (lane.empty() || lane == constant->lanes.front())
        continue;
      constant->lanes.assign(type.lanes, std::string(constant->lanes.front()));
      constant->lanes[1] = lane;
      statement.setConstant(index, *constant);
      hasChanged = true;
    }
  return hasChanged;
}

std::string poisonLane(const IrStatement &statement, size_t index) {
  // Put no poison lane in a divisor, which would be undefined behaviour.
  return statement.operation()->isIntegerDivision() && index == 1 ? ""
                                                                  : "poison";
}

/// A different value for one lane of a constant operand, or "" if none suits.
/// The value is similar, such as another power of two, so a fold may still
/// apply.
std::string differentLane(const IrStatement &statement, size_t index) {
  std::optional<llvm::APInt> number = statement.integer(index);
  // Leave zero and all-ones alone, since they are parts of idioms such as `not`
  // (`xor %x, -1`).
  if (!number || number->isZero() || number->isAllOnes())
    return "";
  // Leave two more idioms alone: a shift by the bit width minus one, which
  // keeps only the sign bit, and a `select` of the bit width, which `cttz`
  // gives for zero.
  if (unsigned width = number->getBitWidth();
      (statement.operation()->isShift() && index == 1 &&
       *number == width - 1) ||
      (statement.parse().opcode == "select" && *number == width))
    return "";
  llvm::APInt other = *number + 1;
  if (statement.operation()->isShift() && index == 1)
    return IrConstant::splat(other).lanes.front();
  if (number->isPowerOf2() || number->isMask())
    other = number->isOne() ? other : number->lshr(1);
  return IrConstant::splat(other).lanes.front();
}

} // namespace

Variants useVectors(const ExampleFunction &example) {
  std::vector<IrValuesThatMustShareType> classes =
      findTypeClasses(example.function);
  // Do not turn an unused parameter into a vector.
  std::erase_if(classes, [&](const IrValuesThatMustShareType &each) {
    return each.values.size() == 1 &&
           example.function.countUses(each.values.front()) == 0;
  });
  bool isVector =
      llvm::any_of(classes, [](const IrValuesThatMustShareType &each) {
        return each.type.isVector();
      });
  bool canChange =
      llvm::none_of(classes,
                    std::mem_fn(&IrValuesThatMustShareType::isFixed)) &&
      hasOnlySplats(example.function);

  Variants variants;
  if (canChange) {
    variants.push_back(
        isVector ? example.startVariant("scalar", "Scalars instead of vectors.")
                 : example.startVariant("vec", "Vectors instead of scalars."));
    unsigned lanes = isVector ? 0 : chooseLanes(example, classes);
    for (const IrValuesThatMustShareType &each : classes)
      changeType(variants.back().function, each, {each.type.element, lanes});
  }
  if (!isVector && !canChange)
    return {};

  IrFunction onVectors = isVector ? example.function : variants[0].function;
  auto addWithLane = [&](StringRef suffix, StringRef comment, auto otherLane) {
    FunctionVariant variant = example.startVariant(
        (isVector ? "" : "vec_") + suffix.str(), comment.str());
    onVectors.name = variant.function.name;
    variant.function = onVectors;
    if (replaceSecondLanes(variant.function, otherLane))
      variants.push_back(std::move(variant));
  };
  addWithLane("poison", "Vector constants with a poison lane.", poisonLane);
  addWithLane("nonsplat", "Vector constants that are not splats.",
              differentLane);
  return variants;
}

} // namespace recheck::generate::vary
