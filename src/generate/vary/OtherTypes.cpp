// Variants on other types: wider than 64 bits, mismatched, and pointers.

#include "TypeClasses.h"
#include "Variants.h"
#include "recheck/support/Format.h"

namespace recheck::generate::vary {
namespace {

/// Adds a variant in which all values of type `from` have type `to`, unless the
/// type of one of them is fixed.
void addRetyped(const ExampleFunction &example,
                ArrayRef<IrValuesThatMustShareType> classes, const IrType &from,
                const IrType &to, Variants &variants) {
  FunctionVariant variant = example.startVariant(
      to.mangled(),
      fmt::format("The type is {} instead of {}.", to.str(), from.str()));
  for (const IrValuesThatMustShareType &each : classes) {
    if (each.type != from)
      continue;
    if (each.isFixed)
      return;
    changeType(variant.function, each, to);
  }
  if (hasValidCasts(variant.function))
    variants.push_back(std::move(variant));
}

/// Adds a variant in which the values of `changed` have another integer width,
/// while the other values keep theirs.
void addMismatched(const ExampleFunction &example,
                   const IrValuesThatMustShareType &changed,
                   Variants &variants) {
  unsigned old = changed.type.integerWidth();
  for (unsigned width : {old >= 64 ? old / 2 : old * 2, old / 2, old - 1}) {
    IrType type = changed.type.withElement(IrType::integer(width).element);
    const std::string &value = changed.values.front();
    FunctionVariant variant = example.startVariant(
        fmt::format("{}_{}", asWordOfName(value), type.mangled()),
        fmt::format("{} is {} instead of {}.", value, type.str(),
                    changed.type.str()));
    changeType(variant.function, changed, type);
    if (hasValidCasts(variant.function)) {
      variants.push_back(std::move(variant));
      return;
    }
  }
}

/// Whether the values are only compared and selected, and their only constant
/// is zero.
bool couldBePointers(const IrValuesThatMustShareType &values,
                     const IrFunction &function) {
  bool isCompared = false;
  for (const IrStatement &statement : function.body) {
    auto isMember = [&](StringRef value) {
      return llvm::is_contained(values.values, value);
    };
    if (!isMember(statement.result()) &&
        llvm::none_of(statement.usedValues(), isMember))
      continue;
    StringRef opcode = statement.parse().opcode;
    isCompared |= opcode == "icmp";
    if (!llvm::is_contained({"icmp", "select", "ret"}, opcode))
      return false;
    for (size_t index : typedOperands(statement))
      if (std::optional<llvm::APInt> number = statement.integer(index);
          number && !number->isZero())
        return false;
  }
  return isCompared && !values.isFixed && !values.type.isVector();
}

void addPointers(const ExampleFunction &example,
                 ArrayRef<IrValuesThatMustShareType> integers,
                 Variants &variants) {
  variants.push_back(
      example.startVariant("ptr", "Pointers instead of integers."));
  // Turn the integers that could be pointers into `ptr`. If there are none, the
  // variant equals the example, and is later dropped as a duplicate.
  for (const IrValuesThatMustShareType &each : integers)
    if (couldBePointers(each, example.function))
      changeType(variants.back().function, each, {"ptr"});
}

} // namespace

Variants changeTypes(const ExampleFunction &example) {
  std::vector<IrValuesThatMustShareType> classes =
      findTypeClasses(example.function);
  std::vector<IrValuesThatMustShareType> integers = classes;
  std::erase_if(integers, [&](const IrValuesThatMustShareType &each) {
    return each.type.integerWidth() < 2 ||
           (each.values.size() == 1 &&
            example.function.countUses(each.values.front()) == 0);
  });

  Variants variants;
  auto widest = std::ranges::max_element(
      integers, {}, [](const IrValuesThatMustShareType &each) {
        return each.type.integerWidth();
      });
  if (widest != integers.end() && widest->type.integerWidth() <= 64 &&
      !widest->type.isVector())
    addRetyped(example, integers, widest->type, IrType::integer(128), variants);

  auto isFloat = [](const IrValuesThatMustShareType &each) {
    return each.type.element == "float";
  };
  bool hasDouble =
      llvm::any_of(classes, [](const IrValuesThatMustShareType &each) {
        return each.type.element == "double";
      });
  if (auto single = llvm::find_if(classes, isFloat);
      single != classes.end() && !hasDouble)
    addRetyped(example, classes, single->type,
               single->type.withElement("double"), variants);

  addPointers(example, integers, variants);
  if (integers.size() > 1)
    for (const IrValuesThatMustShareType &each : llvm::reverse(integers))
      if (!each.isFixed)
        addMismatched(example, each, variants);
  return variants;
}

} // namespace recheck::generate::vary
