// The table of registers, conventions and opcodes of each target.
//
// List an opcode as `Understood`, which lets a renaming or reordering count as
// harmless, only if its text and its other traits show all registers and state
// that it uses. A load or a store that the operands show needs no entry.
#pragma once

#include "../Machines.h"

namespace recheck::report {

TargetFacts x86Machine();
TargetFacts aarch64Machine();
TargetFacts riscv32Machine();
TargetFacts riscv64Machine();
TargetFacts amdgpuMachine();
TargetFacts powerMachine();
/// The targets whose instructions are only counted and flagged. The last one
/// stands for any architecture.
std::vector<TargetFacts> otherMachines();

/// Splits `xmm12` into `xmm` and 12; the letters are empty if `word` has
/// another form.
std::pair<StringRef, unsigned> splitNumber(StringRef word);

inline Register numbered(StringRef bank, unsigned number, StringRef view) {
  return {(bank + Twine(number)).str(), view.str()};
}

} // namespace recheck::report
