// The registers, conventions and opcodes of AArch64.
#include "Targets.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

std::optional<Register> aarch64Register(StringRef word) {
  if (word == "sp" || word == "wsp")
    return Register{"sp", word.str()};
  auto [letters, number] = splitNumber(word);
  if (letters == "w" || letters == "x")
    return numbered("x", number, letters);
  if (letters == "p" || letters == "pn")
    return numbered("p", number, letters);
  if (letters.size() == 1 && StringRef("bhsdqvz").contains(letters))
    return numbered("v", number, letters);
  return std::nullopt;
}

} // namespace

// clang-format off
TargetFacts aarch64Machine() {
  return {
    .architectures = "aarch64* arm64*",
    .dialect = TargetFacts::Dialect::Arm,
    .opcodes = {
      // The `.*` globs are for Apple's syntax, which puts a suffix on the
      // opcode, as in `add.4s`.
      {Understood,
       "{add,sub,adc,sbc,neg,ngc,and,bic}{,s,.*} {orr,orn,eor,eon,mvn,not,abs,mul,mla,mls}{,.*} "
       "{mov,movi,mvni,fmov,smov,umov,dup,ins,ext,bsl,bit,bif,tbl,tbx,cnt,clz,cls,rbit}{,.*} "
       "mov[knz] movprfx adr adrp madd msub mneg lsl lsr asr ror extr rev* bfi bfxil sel index "
       "cmp cmn tst ccm[np] csel cset csetm csinc csinv csneg cinc cinv cneg ptrue ptest while* "
       "b b.?? bl blr br ret cbz cbnz tbz tbnz brk nop dmb dsb isb prfm add[pv]* addhn* subhn* "
       "{zip,uzp,trn}[12]* {shl,shrn,rshrn,xtn,sli,sri}* cm{eq,ge,gt,hi,hs,le,lt,tst}* "
       "[su]{xt,bf,div,add,sub,mul,madd,msub,ml[as],max,min,sh[lr],sra,ab[ad],hadd,rhadd}* "
       "[su]{q,rsh,cvtf,dot,unpk}* f{add,sub,mul,div,abs,abd,neg,sqrt,max,min,madd,msub}* "
       "f{nm,ml[as],cvt,rint,cm[pegln],ccmp,csel,recp,rsqrt}* "
       "{ld,st}{r,ur}{,b,h} ld{r,ur}s[bhw] {ld,st}{p,np} ldpsw {ld,st}[1-4]* "
       "{ldar,stlr,ldxr,ldaxr,stxr,stlxr}{,b,h}"},
      {CheapWithoutVectors,
       "mov mov[knz] add adds sub subs neg and ands orr eor mvn lsl lsr asr cmp cset csel"},
      {Loads, "ld* cas* swp*"}, {Stores, "st* cas* swp*"},
      {Calls, "bl blr blra*"}, {Branches, "b b.* br bra* cb* tbz tbnz"}, {Returns, "ret*"},
      {Fences, "dmb dsb isb"},
      {Atomic, "cas* swp* ldadd* ldclr* ldeor* ldset* ld[su]m[ai][xn]* lda[prx]* ldx[rp]* "
               "stl* stx[rp]*"},
      {WritesAll, "cas*"}, {Vector, "![su]mov* *"},
      {OnlyReads, "cmp cmn tst ccm[pn] fcmp fcmpe fccmp* ptest msr prf*"},
      {FixesOrder, "movprfx"},
      {SetsFlags, "cmp* cmn tst ccm* fcmp* fccmp* adds subs ands bics negs adcs sbcs ngcs "
                  "while* ptest"},
      {ReadsFlags, "b.* cs* cinc cinv cneg fcsel ccm* fccmp* adc* sbc* ngc*"}},
    .registers = RegisterFile{.parse = aarch64Register, .frame = "sp x29", .vectorViews = "vqz"},
    .conventions = {
      {.triples = "!arm64ec* *",
       .names = "ccc fastcc",
       .scratch = "x0-17 v0-7 v16-31 p0-7",
       .arguments = "x0-8", .results = "x0-7",
       .vectorArguments = "v0-7; p0-3", .vectorResults = "v0-7; p0-3"},
      {.triples = "!arm64ec* *",
       .names = "aarch64_vector_pcs aarch64_sve_vector_pcs scalable",
       .scratch = "x0-17 v0-7 v24-31 p0-3",
       .arguments = "x0-8", .results = "x0-7",
       .vectorArguments = "v0-7; p0-3", .vectorResults = "v0-7; p0-3"}},
    .defaultCpu = "generic"};
}
// clang-format on

} // namespace recheck::report
