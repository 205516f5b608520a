// What `recheck vary` knows about each opcode and intrinsic.
#pragma once

#include "recheck/languages/ir/IrInstruction.h"

namespace recheck::generate::vary {

struct OpcodeFacts {
  /// Says which of an instruction's operands and result share a type.
  enum class Form {
    /// The operands and the result all share one type, as in `add` and `fneg`.
    Uniform,
    Compare,
    Cast,
    Select,
    /// An intrinsic that works lane by lane and is overloaded on its result.
    Intrinsic,
    Return,
    /// The types must stay as they are, as in `getelementptr`.
    Fixed,
  };
  /// What exchanging the two main operands does.
  enum class Order { NotTried, Commutes, Matters };

  /// `add`, or `llvm.umin` without its types.
  StringLiteral name;
  Form form;
  Order order = Order::NotTried;
  /// A similar operation, which a carelessly written fold for this one would
  /// most likely match as well. A negative test uses it instead.
  StringLiteral nearMiss = "";
  /// The flags that the operation can have, separated by spaces.
  StringLiteral flags = "";

  std::vector<StringRef> allowedFlags() const;
  bool hasFastMathFlags() const { return flags.contains("nnan"); }
  bool isPure() const;
  bool isShift() const;
  bool isIntegerDivision() const;
};

/// Looks up an instruction's opcode or intrinsic. Null for an instruction that
/// variants copy as it is, such as a `phi`.
const OpcodeFacts *findOperation(const languages::IrInstruction &instruction);
const OpcodeFacts *findOperation(StringRef name);

} // namespace recheck::generate::vary
