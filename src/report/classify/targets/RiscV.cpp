// The registers, conventions and opcodes of RISC-V.
#include "Targets.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

/// Parses the name of a RISC-V register. Vector registers stay text: one name
/// may stand for a group of eight.
std::optional<Register> riscvRegister(StringRef word) {
  StringRef letters = splitNumber(word).first;
  if (llvm::is_contained({"a", "s", "t"}, letters) ||
      llvm::is_contained({"sp", "ra", "gp", "tp"}, word))
    return Register{word.str(), "x"};
  if (llvm::is_contained({"fa", "fs", "ft"}, letters))
    return Register{word.str(), "f"};
  return std::nullopt;
}

} // namespace

// clang-format off
TargetFacts riscv32Machine() {
  return {
    .architectures = "riscv32*",
    .opcodes = {
      {Understood,
       "{add,sll,srl,sra,ror}{,i,w,iw} {and,or,xor,bclr,bset,binv,bext}{,i} slt{,i,u,iu,z} "
       "{sub,neg,mul,div,divu,rem,remu,rol,clz,ctz,cpop}{,w} mulh{,u,su} {min,max}{,u} "
       "li lui auipc mv not nop andn orn xnor seqz snez sgtz [sz]ext.[bhw] rev8 orc.b czero.* "
       "sh[123]add{,.uw} {add,slli}.uw l[bhw] l[bhw]u s[bhw] fence fence.* ebreak unimp "
       "j jr jal jalr call tail ret b{eq,ne,lt,ge,gt,le}{,z,u} csrr fs{rm,rmi,flags} fr{rm,flags} "
       "v*"},
      // The text of these instructions shows all their registers only if they
      // name a floating-point register. Under Zdinx they use integer registers,
      // where one name stands for a pair.
      {UnderstoodWithFloats,
       "f[ls][hwd] f{add,sub,mul,div,sqrt,min,max,neg,abs,mv,cvt,eq,lt,le,class}.* "
       "f{madd,msub,nmadd,nmsub,sgnj,sgnjn,sgnjx}.*"},
      {Cheap, "{add,sll,srl,sra}{,i,w,iw} {and,or,xor}{,i} {sub,neg}{,w} li lui mv not"},
      {Stores, "s[bhwdq] s[bhwdc].* fs[hwdq] vse[0-9]* vsse[0-9g]* vssseg* vs[ou]x* vsm.v "
               "vs[1248]r.v c.s[bhwd] c.s[wd]sp c.fs* th.s[bhwd]* th.s*r[bhwd] amo*"},
      {Calls, "call tail jal jalr"}, {Returns, "ret mret sret cm.popret*"},
      {Branches, "j jr jump beq* bne* blt* bge* bgt* ble*"},
      {Fences, "fence*"}, {Atomic, "amo* lr.* sc.*"},
      {Vector, "!vset* !vmv.x.s !vfmv.f.s !vslide1* v*"}, {SharesState, "v*"},
      {Spills, "cm.push"}, 
      // An `auipc` must stay right below its label, by which later instructions
      // refer to it, as in `%pcrel_lo(.Lpcrel_hi0)`.
      {Barrier, "auipc csrr fs{rm,rmi,flags} fr{rm,flags}"},
      {WritesAll, "fs{rm,flags}"}},
    .registers = RegisterFile{.parse = riscvRegister, .frame = "sp s0"},
    .conventions = {
      {.triples = "*",
       .names = "ccc scalable",
       .scratch = "a0-7 t0-6 fa0-7 ft0-11",
       .arguments = "a0-7; fa0-7", .results = "a0-1; fa0-1"}}};
}

TargetFacts riscv64Machine() {
  TargetFacts machine = riscv32Machine();
  machine.architectures = "riscv*";
  // `ld` and `sd` are understood only on RV64. On RV32, their one register name
  // stands for a pair.
  machine.opcodes.emplace_back(Understood, "ld sd");
  return machine;
}
// clang-format on

} // namespace recheck::report
