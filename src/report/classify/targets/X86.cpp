// The registers, conventions and opcodes of X86, in AT&T syntax.
#include "Targets.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

Register x86Numbered(StringRef bank, unsigned number, StringRef view) {
  Register found = numbered(bank, number, view);
  found.isExtended = number >= 16;
  return found;
}

std::optional<Register> x86Register(StringRef word) {
  auto [letters, number] = splitNumber(word);
  if (llvm::is_contained({"xmm", "ymm", "zmm"}, letters))
    return x86Numbered("v", number, letters.take_front());
  if (letters == "k" || letters == "mm" || letters == "tmm")
    return numbered(letters, number, letters);
  if (auto [bank, index] = splitNumber(word.rtrim("dwb")); bank == "r")
    return x86Numbered(bank, index,
                       isDigit(word.back()) ? "q" : word.take_back());
  for (StringRef family : {"ax", "bx", "cx", "dx", "si", "di", "bp", "sp"}) {
    StringRef stem = family.ends_with("x") ? family.take_front() : family;
    if (word.ends_with(family) &&
        llvm::is_contained({"", "e", "r"}, word.drop_back(2)))
      return Register{family.str(), word == family   ? "w"
                                    : word[0] == 'e' ? "d"
                                                     : "q"};
    if (word.starts_with(stem) &&
        llvm::is_contained({"l", "h"}, word.substr(stem.size())))
      return Register{family.str(), word.back() == 'l' ? "b" : "h"};
  }
  return std::nullopt;
}

} // namespace

// clang-format off
TargetFacts x86Machine() {
  return {
    .architectures = "x86* i[3-6]86 amd64",
    .dialect = TargetFacts::Dialect::X86,
    .opcodes = {
      {Understood,
       "{mov,lea,add,adc,sub,sbb,and,andn,or,xor,neg,not,inc,dec,imul,mul,mulx,div,idiv}[bwlq] "
       "{shl,shr,sar,rol,ror,shld,shrd,shlx,shrx,sarx,rorx,cmp,test,xchg,xadd,cmpxchg}[bwlq] "
       "{bt,btc,btr,bts,bsf,bsr,lzcnt,tzcnt,popcnt,bswap,bextr,bzhi,pdep,pext,crc32}[bwlq] "
       "{blsi,blsr,blsmsk,movbe,push,pop,call}[wlq] movabsq mov[sz][bwl][wlq] c[bwlq]t[wldoq] "
       "set? set?? cmov* j? j?? ret ret[lq] ud2 nop* prefetch* ?fence vzeroupper {,v}{ld,st}mxcsr "
       "{,v}{add,sub,mul,div,min,max,sqrt,rsqrt,rcp,round,and,andn,or,xor,hadd,hsub}[ps][sdh] "
       "{,v}{addsub,shuf,unpckh,unpckl,blend,blendv,insert,extract,dp,movmsk,cmp*}[ps][sdh] "
       "{,v}{comi,ucomi}s[sd] {,v}cvt* {,v}mov[dq] {,v}movs[sdh] {,v}mov{a,u,h,l,hl,lh,nt}p[sd] "
       "{,v}mov{dq[au]*,ntdq*,*dup} !*pcmp?str* "
       "{,v}p{abs,ack,add,alignr,and,avg,blend,cmp,extr,hadd,hsub,insr,madd,max,min}* "
       "{,v}p{mov,mul,or,sadbw,shuf,sign,sll,sra,srl,sub,test,unpck,xor,clmul}* "
       "vp{broadcast,erm,ternlog,opcnt,lzcnt,ro[lr],sh[lr]d,maskmov,compress,expand,dp}* "
       "v{broadcast,insert,extract,align,shuf,blendm,rndscale,testp,maskmovp,fm,fnm}* "
       "k{mov,and,or,xor,xnor,not,shift,unpck,add,test}*"},
      {CheapWithoutVectors,
       "{mov,lea,add,sub,and,or,xor,neg,not,inc,dec,cmp,test}[bwlq] mov[sz][bwl][wlq]"},
      {Cheap, "{,v}mov{ap[sd],dqa} {,v}{and,andn,or,xor}p[sd] {,v}p{and,andn,or,xor}"},
      {Stores, "stos* movs[bwlq] maskmov* vmaskmovdqu fst[lspt]* fist* fnst[ce]*"},
      {Calls, "call*"}, {Branches, "j* loop*"}, {Returns, "ret* iret* ud2"},
      {Fences, "?fence"}, {Atomic, "cmpxchg* xadd* lock"},
      {Vector, "!*s[sd] !*s[sd][lq] !*cvt*s[sd]2* !*mov[dq] !*extr* *"},
      {OnlyReads, "cmp[bwlq] test* bt[wlq] *comis? *ptest vtestp? k*test* push* nop* prefetch* "
                  "mul[bwlq] div[bwlq] idiv? !fst* !fist* !fnst* f* *ldmxcsr"},
      {WritesAll, "xchg* xadd* mulx* *gather* *scatter* vp2intersect*"},
      {Implicit, "mul[bwlq] div[bwlq] idiv? c[bwlq]t[wldoq] cmpxchg* mulx* blendv* pblendvb"},
      {ClearsRegisters, "vzeroupper"},
      {Barrier, "push* pop[wlq] *mxcsr"},
      {SetsFlags, "!mov* !lea* *comis? *test* !v* !p[!o]* !*[ps][sd] *"},
      {ReadsFlags, "!jmp* j* set* *cmov* adc* sbb*"}},
    .registers = RegisterFile{.parse = x86Register, .frame = "sp bp", .vectorViews = "xyz"},
    .conventions = {
      {.triples = "{x86_64*,x86-64,amd64}-*{win32,windows,mingw,cygwin,uefi}*",
       .names = "ccc fastcc win64cc",
       .scratch = "ax cx dx r8-11 v0-5 v16-31 k1-7",
       // On Windows, integer and floating-point arguments share four positions:
       // the second is in `%rdx` or in `%xmm1`. So `arguments` lists both
       // banks.
       .arguments = "cx dx r8-9; v0-3", .results = "ax dx cx",
       .vectorArguments = "v0-3", .vectorResults = "v0-3"},
      {.triples = "x86_64* x86-64* amd64*",
       .names = "ccc fastcc x86_64_sysvcc",
       .scratch = "ax cx dx si di r8-11 r16-31 v0-31 k1-7",
       .arguments = "di si dx cx r8-9 ax", .results = "ax dx cx",
       .vectorArguments = "v0-7", .vectorResults = "v0-3"},
      {.triples = "i[3-6]86* x86 x86-*",
       .names = "ccc",
       .scratch = "ax cx dx v0-7 k1-7",
       .arguments = "", .results = "ax dx cx",
       .vectorArguments = "v0-3", .vectorResults = "v0-3"}},
    .defaultCpu = "generic"};
}
// clang-format on

} // namespace recheck::report
