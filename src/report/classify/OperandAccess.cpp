#include "OperandAccess.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using Dialect = TargetFacts::Dialect;
using Operands = ArrayRef<StringRef>;

/// Whether the result does not depend on what the registers held, as with
/// `xorl %eax, %eax`.
bool ignoresInputs(StringRef opcode, Operands operands) {
  return operands.size() > 1 && llvm::all_equal(operands) &&
         containsAny(opcode, {"xor", "pcmpeq", "eqv"});
}

bool hasTwoAddresses(StringRef opcode, Operands operands) {
  return operands.size() <= 2 &&
         !startsWithAny(opcode, {"mov", "lea", "v", "k", "set", "cvt", "pop",
                                 "pmov", "pabs", "lzcnt", "tzcnt", "bls"});
}

bool isAddress(const TargetFacts &machine, StringRef operand) {
  switch (machine.dialect) {
  case Dialect::X86:
    if (startsWithAny(operand, {"%", "*%"}))
      return operand.contains(':');
    return operand.contains('(') ||
           !startsWithAny(operand, {"$", "{r", "{sae", "[["});
  case Dialect::DestinationLast:
    return operand.contains('(') || operand.starts_with("&");
  case Dialect::Arm:
    return operand.starts_with("[") &&
           (!operand.starts_with("[[") || operand.starts_with("[[["));
  default:
    StringRef base = operand.rsplit('(').second;
    return operand.contains(" ptr [") ||
           (machine.registers && base.consume_back(")") &&
            (machine.registers->parse(base) || base.starts_with("[[")));
  }
}

size_t destinationOf(const TargetFacts &machine, Operands operands) {
  return machine.dialect == Dialect::X86 ||
                 machine.dialect == Dialect::DestinationLast
             ? operands.size() - 1
             : 0;
}

/// Whether an Arm load or store reads or writes its operand at `index`.
/// `ldp x8, x9, [x0], #16` writes all three registers.
Operand accessOfTransfer(const TargetFacts &machine,
                         const StatementReadFromChecks &statement,
                         Operands operands, size_t index) {
  auto address = static_cast<size_t>(
      llvm::find_if(operands,
                    [&](StringRef it) { return isAddress(machine, it); }) -
      operands.begin());
  StringRef opcode = statement.opcode;
  if (index < address && startsWithAny(opcode, {"stx", "stlx"}))
    return index == 0 ? writes : reads;
  // An atomic such as `ldadd x8, x9, [x0]` only reads its first register, which
  // it adds to memory. It loads the old value into the second.
  if (index == 0 && address == 2 && statement.has(Atomic) &&
      !opcode.ends_with("p"))
    return reads;
  if (index < address)
    return statement.has(Loads) && !operands[index].contains('/') ? writes
                                                                  : reads;
  bool writesBack =
      address + 1 < operands.size() || operands[address].ends_with("!");
  return index == address && writesBack ? updates : reads;
}

} // namespace

unsigned traitsOfAddresses(const TargetFacts &machine,
                           const StatementReadFromChecks &statement,
                           Operands operands) {
  StringRef opcode = statement.opcode;
  if (statement.has(Branches | Calls | Stores) || opcode.starts_with("lea") ||
      llvm::none_of(operands,
                    [&](StringRef it) { return isAddress(machine, it); }))
    return 0;
  if (opcode.starts_with("xchg"))
    return Atomic | Loads | Stores;
  return !statement.has(OnlyReads) &&
                 isAddress(machine, operands[destinationOf(machine, operands)])
             ? Stores
             : Loads;
}

Operand accessOf(const TargetFacts &machine,
                 const StatementReadFromChecks &statement, Operands operands,
                 size_t index) {
  StringRef opcode = statement.opcode;
  bool isDestination =
      index == destinationOf(machine, operands) &&
      !isAddress(machine, operands[index]) &&
      !statement.has(OnlyReads | Branches | Calls | Returns) &&
      (!statement.has(Stores) || machine.dialect == Dialect::X86);
  if (!machine.registers)
    return reads;
  if (machine.dialect == Dialect::Arm && statement.has(Loads | Stores) &&
      !statement.has(WritesAll))
    return accessOfTransfer(machine, statement, operands, index);
  if (statement.has(WritesAll | Atomic))
    return isDestination && machine.dialect != Dialect::X86 &&
                   !statement.has(Atomic)
               ? writes
               : updates;
  if (ignoresInputs(opcode, operands))
    return writes;
  if (!isDestination)
    return reads;
  return machine.dialect == Dialect::X86 && hasTwoAddresses(opcode, operands)
             ? updates
             : writes;
}

} // namespace recheck::report
