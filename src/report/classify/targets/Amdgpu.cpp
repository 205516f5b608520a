// The registers, conventions and opcodes of AMDGPU.
#include "Targets.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

std::optional<Register> amdgpuRegister(StringRef word) {
  if (word.starts_with("vcc"))
    return Register{"vcc", word.str()};
  StringRef letters = splitNumber(word).first;
  if (llvm::is_contained({"v", "s", "a", "ttmp"}, letters))
    return Register{word.str(), letters.str()};
  return std::nullopt;
}

} // namespace

// clang-format off
TargetFacts amdgpuMachine() {
  return {
    .architectures = "amdgcn* amdgpu*",
    .dialect = TargetFacts::Dialect::Amdgpu,
    .opcodes = {
      // DPP instructions, which cross lanes, are left out so that they are
      // never reordered: they need other instructions in between, to let time
      // pass.
      {Understood,
       "!*_dpp !*_lds* !*_addtid* !*_gs_* "
       "s_{mov,movk,cmov,cselect,add,addc,addk,sub,subb,mul,mulk,min,max,abs,not,brev,sext}_* "
       "s_{and,andn2,or,orn2,xor,xnor,nand,nor,lshl,lshr,ashr,bfe,bfm,pack,cmp,cmpk}_* "
       "s_{bitcmp[01],bitset[01],ff1,flbit,bcnt1,load,buffer_load,cbranch,setpc,swappc,getpc}_* "
       "s_{branch,endpgm,barrier,nop,clause,delay_alu,wait*} "
       "v_{mov,cndmask,add,add3,addc,sub,subb,subrev,subbrev,mul,mad,mac,fma,fmac,dual}_* "
       "v_{and,or,or3,xor,xor3,xad,xnor,not,lshl,lshr,ashr,lshlrev,lshrrev,ashrrev,bfe,bfi,bfrev}_* "
       "v_{min,max,min3,max3,med3,cmp,cvt,pk,pack,perm,alignbit,ffbh,ffbl,bcnt}_* "
       "v_{rcp,rsq,sqrt,exp,log,ldexp,frexp,floor,ceil,trunc,rndne,fract}_* "
       "{flat,global,buffer,scratch}_{load,store,atomic}_* ds_{read,write,load,store}*"},
      {Cheap, "s_{mov,movk,and,or,xor,not,lshl,lshr}_* s_{add,sub}_[iu]32 "
              "v_{mov,and,or,xor,not}_b32{,_e32,_e64}"},
      {Loads, "*_load* ds_read* !image_store* image_*"},
      {Stores, "*_store* ds_write* exp export"},
      {Atomic, "*_atomic* !ds_*permute* !ds_swizzle* !ds_read* !ds_write* !ds_load* "
               "!ds_store* ds_*"},
      {Calls, "s_swap*pc* s_call*"}, {Branches, "s_branch s_cbranch*"},
      {Returns, "s_endpgm s_set*pc*"}, {Fences, "s_barrier* *_*inv* *_wb* s_sendmsg*"},
      {OnlyReads, "s_cmp* s_bitcmp* v_cmpx* s_setreg* s_wait* s_set*pc*"},
      {WritesAll, "v_*_co_* v_addc* v_subb* v_mad_*[iu]64* v_div_scale* v_dual* *swap* "
                  "v_add_[iu]32_e64 v_sub*_[iu]32_e64"},
      // Memory accesses must keep their order, since `s_waitcnt vmcnt(1)` waits
      // for all but the latest.
      {SharesState, "*_load* *_store* *_atomic* ds_*"},
      {FixesOrder, "s_nop s_clause s_delay_alu s_wait_alu s_waitcnt_depctr"},
      {Barrier, "v_dual* *exec* s_get*pc* s_wait*"},
      {SetsFlags, "!s_mov* !s_*load* !s_mul* s_*"},
      {ReadsFlags, "s_cselect* s_cmov* s_addc* s_subb* s_*_ci_* s_cbranch_scc*"}},
    .registers = RegisterFile{.parse = amdgpuRegister, .frame = "s32-33"},
    .conventions = {
      {.triples = "*",
       .names = "ccc fastcc",
       .scratch = "v0-39 v48-55 v64-71 v80-87 v96-103 v112-119 v128-135 v144-151 v160-167 "
                  "v176-183 v192-199 v208-215 v224-231 v240-247 a0-31 s0-29",
       .arguments = "v0-31 s0-29", .results = "v0-31 s0-29"},
      // A kernel has no caller and gets its arguments in memory, so no
      // registers are listed for arguments or results.
      {.triples = "*",
       .names = "amdgpu_kernel",
       .scratch = "v0-255 a0-255 s0-29 s36-105",
       .arguments = "", .results = ""},
      {.triples = "*",
       .names = "amdgpu_[cdeghlpv]s",
       .scratch = "v0-255 a0-255 s0-29 s36-105",
       .arguments = "v0-135; s0-43", .results = "v0-135; s0-43"}}};
}
// clang-format on

} // namespace recheck::report
