// The registers, conventions and opcodes of PowerPC.
#include "Targets.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

std::optional<Register> powerRegister(StringRef word) {
  auto [letters, number] = splitNumber(word);
  if (letters == "vs")
    return numbered(number < 32 ? "f" : "v", number % 32, letters);
  if (llvm::is_contained({"r", "f", "v"}, letters))
    return numbered(letters, number, letters);
  return std::nullopt;
}

} // namespace

// clang-format off
TargetFacts powerMachine() {
  return {
    .architectures = "ppc* powerpc*",
    .dialect = TargetFacts::Dialect::Power,
    .opcodes = {
      {Understood,
       "{add,addc,adde,addze,addme,sub,subc,subf,subfc,subfe,subfze,neg,mr,not}{,.} "
       "{and,andc,or,orc,xor,nand,nor,eqv,exts[bhw],cnt[lt]z[wd],popcnt[wd]}{,.} "
       "{add,and,or,xor}{i,is}{,.} addic{,.} subfic li lis pli paddi isel* setb* setnbc* "
       "mul{l,h}[wd]* mulli maddld div[wd]* mod[su][wd] s[lr][wd]* sra[wd]* rl[wd]* rot* clr* "
       "cmp* l{bz,hz,ha,wz,wa,d,fs,fd}{,x,u,ux} st{b,h,w,d,fs,fd}{,x,u,ux} {l,st}[hwd]brx ldbrx "
       "b bl bctr bctrl b{,eq,ne,lt,le,gt,ge,c,dnz,dz}lr b{eq,ne,lt,le,gt,ge,c,dnz,dz} nop cr* "
       "m[tf]{lr,ctr,vsr*,fpr*} *sync f{add,sub,mul,div,madd,msub,nm,mr,neg,abs,rsp,c,sqrt}* "
       "!*xvp* !*ger* !xxm[tf]acc !xxsetaccz {l,st}{xv,xs,vx}* v* x[svx]*"},
      {Cheap, "mr li lis {add,and,or,xor}{,i,is} sub subf neg not exts[bhw] clrl[wd]i s[lr][wd]i"},
      {Loads, "!li !lis !la !lwsync !pli l* pl*"}, {Stores, "st* pst* evst*"},
      {Calls, "bl bla bctrl blrl"}, {Returns, "b*lr"},
      {Branches, "!bl !bla !bctrl !blr* !br[dwh] !bperm* !bcd* b*"},
      {Fences, "*sync eieio"}, {Atomic, "l?arx st?cx."},
      {Vector, "v* xv* xx* lxv* stxv* lv* stv*"},
      {OnlyReads, "!cmpb cmp* fcmp* xscmp[uo]* !mtvsr* !mtfpr* mt* t[wd]* dcb*"},
      {WritesAll, "l*u l*ux st*u st*ux"},
      {Barrier, "!m[tf]vsr* !m[tf]fpr* m[tf]*"},
      {SetsFlags, "*. add[cez]* addic* addme sub[fc][cez]* subc subfic subfme sra* cmp* "
                  "fcmp* ft* x[sv]cmp* x[sv]t* vcmp[su]q cr* mcrf"},
      {ReadsFlags, "!blr b* isel* add[ez]* addme subf[ez]* subfme cr* mf*cr* set* mcrf"}},
    .registers = RegisterFile{.parse = powerRegister, .frame = "r1 r31"},
    .conventions = {
      {.triples = "*",
       .names = "ccc fastcc",
       .scratch = "r3-12 f0-13 v0-19",
       .arguments = "r3-12; f1-13", .results = "r3-10; f1-8",
       .vectorArguments = "v2-13", .vectorResults = "v2-9"}}};
}
// clang-format on

} // namespace recheck::report
