// The parts of a line of assembly, as far as they look alike on all targets.
#pragma once

#include "recheck/support/LLVM.h"

#include <vector>

namespace recheck::report {

/// A line of assembly, split into opcode and operands. Both point into the
/// line.
struct OpcodeAndOperands {
  /// The opcode; empty for a label, a directive and the like.
  StringRef opcode;
  /// What is left after the opcode and the words before it.
  StringRef operands;
};

OpcodeAndOperands findMnemonic(StringRef code);

/// Splits an instruction's operands at the commas that no bracket encloses.
std::vector<StringRef> splitOperands(StringRef operands);

/// Removes a label that is local to a function, such as `.LBB0_1`.
StringRef consumeLocalLabel(StringRef &text);

/// The first word among `operands` that may be the name of a function.
StringRef symbolIn(StringRef operands);

} // namespace recheck::report
