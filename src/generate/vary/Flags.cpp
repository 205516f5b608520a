// Variants in which one instruction has a flag more, or a flag less.

#include "Variants.h"
#include "recheck/support/Format.h"

namespace recheck::generate::vary {
namespace {

std::vector<StringRef> flagsToAdd(const IrStatement &statement) {
  const OpcodeFacts &operation = *statement.operation();
  std::vector<StringRef> present = statement.parse().flags;
  std::vector<StringRef> absent = operation.allowedFlags();
  std::erase_if(absent, [&](StringRef flag) {
    return llvm::is_contained(present, flag) || flag == "fast" ||
           (flag == "nusw" && llvm::is_contained(present, "inbounds"));
  });
  if (statement.parse().opcode == "icmp" &&
      statement.operandType(0).integerWidth() == 0)
    return {};
  if (!operation.hasFastMathFlags())
    return absent;
  IrType type = operation.form == OpcodeFacts::Form::Compare
                    ? statement.operandType(0)
                    : statement.resultType().value_or(IrType());
  if (llvm::is_contained(present, "fast") || !type.isFloatingPoint())
    return {};
  // Add only one fast-math flag. That is enough to show whether a fold keeps
  // the flags that it does not need.
  return ArrayRef(absent).take_front().vec();
}

/// Spells the flags in the order of LLVM's printer.
std::vector<std::string> inPrintedOrder(std::vector<std::string> flags) {
  static constexpr auto order = std::to_array<StringLiteral>(
      {"inbounds", "nusw", "nuw", "nsw", "reassoc", "nnan", "ninf", "nsz",
       "arcp", "contract", "afn"});
  std::ranges::stable_sort(
      flags, {}, [](StringRef flag) { return llvm::find(order, flag); });
  return flags;
}

} // namespace

Variants toggleFlags(const ExampleFunction &example) {
  Variants dropped;
  Variants added;
  std::vector<size_t> subjects = example.function.subjects();
  for (size_t index : llvm::reverse(subjects)) {
    const IrStatement &statement = example.function.body[index];
    std::string label = example.function.labelOf(index);
    std::vector<StringRef> present = statement.parse().flags;
    for (StringRef flag : present) {
      std::vector<std::string> flags(present.begin(), present.end());
      std::erase(flags, flag);
      dropped.push_back(example.startVariant(
          fmt::format("{}_no_{}", label, flag),
          fmt::format("{} lacks {}.", statement.result(), flag)));
      dropped.back().function.body[index].setFlags(flags);
    }
    for (StringRef flag : flagsToAdd(statement)) {
      std::vector<std::string> flags(present.begin(), present.end());
      flags.push_back(flag.str());
      added.push_back(example.startVariant(
          fmt::format("{}_{}", label, flag),
          fmt::format("{} has {}.", statement.result(), flag)));
      added.back().function.body[index].setFlags(inPrintedOrder(flags));
    }
  }
  // Variants that drop a flag come first, since a fold that forgets to require
  // a flag miscompiles.
  llvm::append_range(dropped, added);
  return dropped;
}

} // namespace recheck::generate::vary
