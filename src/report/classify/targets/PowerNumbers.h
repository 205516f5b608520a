#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::report {

struct PowerPcOperands {
  /// The operands with their registers named: `r3, r4, 1` for the `3, 4, 1` of
  /// an `addi`.
  std::vector<std::string> named;
  /// The registers that the numbers of an unknown opcode may stand for.
  std::vector<std::string> suspects;
};

PowerPcOperands namePowerRegisters(StringRef opcode,
                                   ArrayRef<StringRef> operands);

} // namespace recheck::report
