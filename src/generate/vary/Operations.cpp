#include "Operations.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::generate::vary {
namespace {

using enum OpcodeFacts::Form;
using enum OpcodeFacts::Order;

constexpr StringLiteral noWrap = "nuw nsw";
constexpr StringLiteral fastMath =
    "nnan ninf nsz reassoc arcp contract afn fast";

constexpr auto operations = std::to_array<OpcodeFacts>({
    {"add", Uniform, Commutes, "sub", noWrap},
    {"sub", Uniform, Matters, "add", noWrap},
    {"mul", Uniform, Commutes, "add", noWrap},
    {"udiv", Uniform, Matters, "sdiv", "exact"},
    {"sdiv", Uniform, Matters, "udiv", "exact"},
    {"urem", Uniform, Matters, "srem"},
    {"srem", Uniform, Matters, "urem"},
    {"shl", Uniform, NotTried, "lshr", noWrap},
    {"lshr", Uniform, NotTried, "ashr", "exact"},
    {"ashr", Uniform, NotTried, "lshr", "exact"},
    {"and", Uniform, Commutes, "or"},
    {"or", Uniform, Commutes, "xor", "disjoint"},
    {"xor", Uniform, Commutes, "or"},
    {"fadd", Uniform, Commutes, "fsub", fastMath},
    {"fsub", Uniform, Matters, "fadd", fastMath},
    {"fmul", Uniform, Commutes, "fdiv", fastMath},
    {"fdiv", Uniform, Matters, "fmul", fastMath},
    {"frem", Uniform, Matters, "fdiv", fastMath},
    {"fneg", Uniform, NotTried, "", fastMath},
    {"freeze", Uniform},
    {"icmp", Compare, Commutes, "", "samesign"},
    {"fcmp", Compare, Commutes, "", fastMath},
    {"select", Select, Matters, "", fastMath},
    {"trunc", Cast, NotTried, "", noWrap},
    {"zext", Cast, NotTried, "sext", "nneg"},
    {"sext", Cast, NotTried, "zext"},
    {"fptrunc", Cast, NotTried, "", fastMath},
    {"fpext", Cast, NotTried, "", fastMath},
    {"fptoui", Cast, NotTried, "fptosi"},
    {"fptosi", Cast, NotTried, "fptoui"},
    {"uitofp", Cast, NotTried, "sitofp", "nneg"},
    {"sitofp", Cast, NotTried, "uitofp"},
    {"ptrtoint", Cast},
    {"inttoptr", Cast},
    {"getelementptr", Fixed, NotTried, "", "inbounds nuw"},
    {"insertelement", Fixed},
    {"extractelement", Fixed},
    {"shufflevector", Fixed, Matters},
    {"load", Fixed},
    {"store", Fixed},
    {"br", Fixed, Matters},
    // Any function or intrinsic that has no row of its own.
    {"call", Fixed, Matters, "", fastMath},
    {"ret", Return},
    {"llvm.umin", Intrinsic, Commutes, "llvm.smin"},
    {"llvm.umax", Intrinsic, Commutes, "llvm.smax"},
    {"llvm.smin", Intrinsic, Commutes, "llvm.umin"},
    {"llvm.smax", Intrinsic, Commutes, "llvm.umax"},
    {"llvm.uadd.sat", Intrinsic, Commutes, "llvm.sadd.sat"},
    {"llvm.sadd.sat", Intrinsic, Commutes, "llvm.uadd.sat"},
    {"llvm.usub.sat", Intrinsic, Matters, "llvm.ssub.sat"},
    {"llvm.ssub.sat", Intrinsic, Matters, "llvm.usub.sat"},
    {"llvm.ushl.sat", Intrinsic, NotTried, "llvm.sshl.sat"},
    {"llvm.sshl.sat", Intrinsic, NotTried, "llvm.ushl.sat"},
    {"llvm.abs", Intrinsic},
    {"llvm.ctpop", Intrinsic},
    {"llvm.ctlz", Intrinsic, NotTried, "llvm.cttz"},
    {"llvm.cttz", Intrinsic, NotTried, "llvm.ctlz"},
    {"llvm.bswap", Intrinsic, NotTried, "llvm.bitreverse"},
    {"llvm.bitreverse", Intrinsic},
    {"llvm.fshl", Intrinsic, Matters, "llvm.fshr"},
    {"llvm.fshr", Intrinsic, Matters, "llvm.fshl"},
    {"llvm.fabs", Intrinsic, NotTried, "", fastMath},
    {"llvm.sqrt", Intrinsic, NotTried, "", fastMath},
    {"llvm.floor", Intrinsic, NotTried, "llvm.ceil", fastMath},
    {"llvm.ceil", Intrinsic, NotTried, "llvm.floor", fastMath},
    {"llvm.trunc", Intrinsic, NotTried, "llvm.round", fastMath},
    {"llvm.round", Intrinsic, NotTried, "llvm.trunc", fastMath},
    {"llvm.rint", Intrinsic, NotTried, "llvm.nearbyint", fastMath},
    {"llvm.nearbyint", Intrinsic, NotTried, "llvm.rint", fastMath},
    {"llvm.sin", Intrinsic, NotTried, "llvm.cos", fastMath},
    {"llvm.cos", Intrinsic, NotTried, "llvm.sin", fastMath},
    {"llvm.exp", Intrinsic, NotTried, "llvm.exp2", fastMath},
    {"llvm.exp2", Intrinsic, NotTried, "llvm.exp", fastMath},
    {"llvm.log", Intrinsic, NotTried, "llvm.log2", fastMath},
    {"llvm.log2", Intrinsic, NotTried, "llvm.log", fastMath},
    {"llvm.pow", Intrinsic, Matters, "", fastMath},
    {"llvm.copysign", Intrinsic, Matters, "", fastMath},
    {"llvm.minnum", Intrinsic, Commutes, "llvm.minimum", fastMath},
    {"llvm.maxnum", Intrinsic, Commutes, "llvm.maximum", fastMath},
    {"llvm.minimum", Intrinsic, Commutes, "llvm.minnum", fastMath},
    {"llvm.maximum", Intrinsic, Commutes, "llvm.maxnum", fastMath},
    {"llvm.fma", Intrinsic, Commutes, "llvm.fmuladd", fastMath},
    {"llvm.fmuladd", Intrinsic, Commutes, "llvm.fma", fastMath},
    {"llvm.vector.reduce.and", Fixed, NotTried, "llvm.vector.reduce.or"},
    {"llvm.vector.reduce.or", Fixed, NotTried, "llvm.vector.reduce.and"},
    {"llvm.vector.reduce.xor", Fixed, NotTried, "llvm.vector.reduce.or"},
    {"llvm.vector.reduce.add", Fixed, NotTried, "llvm.vector.reduce.xor"},
    {"llvm.vector.reduce.umin", Fixed, NotTried, "llvm.vector.reduce.smin"},
    {"llvm.vector.reduce.umax", Fixed, NotTried, "llvm.vector.reduce.smax"},
    {"llvm.vector.reduce.smin", Fixed, NotTried, "llvm.vector.reduce.umin"},
    {"llvm.vector.reduce.smax", Fixed, NotTried, "llvm.vector.reduce.umax"},
    {"llvm.ucmp", Fixed, Matters, "llvm.scmp"},
    {"llvm.scmp", Fixed, Matters, "llvm.ucmp"},
    {"llvm.uadd.with.overflow", Fixed, Commutes, "llvm.sadd.with.overflow"},
    {"llvm.sadd.with.overflow", Fixed, Commutes, "llvm.uadd.with.overflow"},
    {"llvm.usub.with.overflow", Fixed, Matters, "llvm.ssub.with.overflow"},
    {"llvm.ssub.with.overflow", Fixed, Matters, "llvm.usub.with.overflow"},
    {"llvm.umul.with.overflow", Fixed, Commutes, "llvm.smul.with.overflow"},
    {"llvm.smul.with.overflow", Fixed, Commutes, "llvm.umul.with.overflow"},
});

} // namespace

std::vector<StringRef> OpcodeFacts::allowedFlags() const {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(flags, words);
  return {words.begin(), words.end()};
}

bool OpcodeFacts::isPure() const {
  return !llvm::is_contained({"br", "call", "load", "store"}, name);
}

bool OpcodeFacts::isShift() const {
  return llvm::is_contained({"shl", "lshr", "ashr"}, name);
}

bool OpcodeFacts::isIntegerDivision() const {
  return llvm::is_contained({"udiv", "sdiv", "urem", "srem"}, name);
}

const OpcodeFacts *findOperation(StringRef name) {
  const OpcodeFacts *found =
      llvm::find_if(operations, [&](const OpcodeFacts &each) {
        return name == each.name ||
               (name.starts_with(each.name) && name[each.name.size()] == '.');
      });
  return found == operations.end() ? nullptr : found;
}

const OpcodeFacts *findOperation(const languages::IrInstruction &instruction) {
  // A branch without a condition has nothing to vary.
  if (instruction.opcode == "br" && instruction.operands.size() == 1)
    return nullptr;
  if (instruction.opcode != "call")
    return findOperation(instruction.opcode);
  // Skip indirect calls, and helpers such as `@use` and `llvm.assume`, which
  // are not what the test is about.
  StringRef callee = instruction.callee;
  if (callee.empty() ||
      startsWithAny(callee, {"@use", "@llvm.assume", "@llvm.lifetime."}))
    return nullptr;
  const OpcodeFacts *intrinsic = callee.starts_with("@llvm.")
                                     ? findOperation(callee.drop_front())
                                     : nullptr;
  return intrinsic != nullptr ? intrinsic : findOperation("call");
}

} // namespace recheck::generate::vary
