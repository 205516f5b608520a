// One instruction of LLVM IR, read from its text.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <vector>

namespace recheck::languages {

/// An instruction in parts, which all point into its line. The examples below
/// are from `%sum = add nuw <2 x i8> %x, splat (i8 1), !dbg !7`.
struct IrInstruction {
  struct Operand {
    /// `<2 x i8>`, also for an operand that shares the type of the one before.
    /// For an argument of a call, it includes the attributes.
    StringRef type;
    /// `%x` or `splat (i8 1)`. Empty for a type that stands alone, as in
    /// `load`.
    StringRef value;
  };

  /// `%sum`; empty if the instruction has no result.
  StringRef result;
  /// `add`
  StringRef opcode;
  /// `nuw`
  std::vector<StringRef> flags;
  /// The `ult` of an `icmp` or `fcmp`.
  StringRef predicate;
  /// The `@f` of a call, whose operands are then its arguments.
  StringRef callee;
  /// The type that a call returns, or that a cast gives.
  StringRef resultType;
  /// The operands, without `align 4` and attached metadata.
  std::vector<Operand> operands;
};

/// Splits a line of IR into the parts of an instruction. Gives nothing for a
/// label, a comment, or a line outside a function's body.
std::optional<IrInstruction> parseInstruction(StringRef line);

/// Splits at blanks that no bracket or string encloses, and where IR needs no
/// blank: `load<2 x i8>` and `ptr%p` are two words each.
std::vector<StringRef> splitIrWords(StringRef text);

/// Splits at commas that no bracket or string encloses. The parts are trimmed,
/// and none is empty.
std::vector<StringRef> splitIrList(StringRef text);

/// Whether `word` is a flag that promises something, such as `nsw` or `nnan`.
bool isInstructionFlag(StringRef word);

} // namespace recheck::languages
