// The table of each target.
//
// `Understood` is a closed list. Add an opcode to it only if its text and the
// other traits of its table show all registers and state that it uses. Where
// the operands show a load or a store, the reader adds that trait by itself.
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
