#include "Machines.h"

#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using Dialect = Machine::Dialect;

/// Splits `xmm12` into `xmm` and 12; the letters are empty if it is not so.
std::pair<StringRef, unsigned> splitNumber(StringRef word) {
  StringRef letters = consumeWhile(word, isLower);
  unsigned number = 0;
  if (word.getAsInteger(10, number))
    return {"", 0};
  return {letters, number};
}

Register numbered(StringRef bank, unsigned number, StringRef view) {
  return {(bank + Twine(number)).str(), view.str()};
}

std::optional<Register> x86Register(StringRef word) {
  auto [letters, number] = splitNumber(word);
  if (llvm::is_contained({"xmm", "ymm", "zmm"}, letters))
    return numbered("v", number, letters.take_front());
  if (letters == "k" || letters == "mm" || letters == "tmm")
    return numbered(letters, number, letters);
  if (auto [bank, index] = splitNumber(word.rtrim("dwb")); bank == "r")
    return numbered(bank, index, isDigit(word.back()) ? "q" : word.take_back());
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

/// Vector registers stay text: one name may stand for a group of eight.
std::optional<Register> riscvRegister(StringRef word) {
  StringRef letters = splitNumber(word).first;
  if (llvm::is_contained({"a", "s", "t"}, letters) ||
      llvm::is_contained({"sp", "ra", "gp", "tp"}, word))
    return Register{word.str(), "x"};
  if (llvm::is_contained({"fa", "fs", "ft"}, letters))
    return Register{word.str(), "f"};
  return std::nullopt;
}

std::optional<Register> amdgpuRegister(StringRef word) {
  if (word.starts_with("vcc"))
    return Register{"vcc", word.str()};
  StringRef letters = splitNumber(word).first;
  if (llvm::is_contained({"v", "s", "a", "ttmp"}, letters))
    return Register{word.str(), letters.str()};
  return std::nullopt;
}

std::optional<Register> powerRegister(StringRef word) {
  auto [letters, number] = splitNumber(word);
  if (letters == "vs")
    return numbered(number < 32 ? "f" : "v", number % 32, letters);
  if (llvm::is_contained({"r", "f", "v"}, letters))
    return numbered(letters, number, letters);
  return std::nullopt;
}

constexpr Convention x86{.parse = x86Register,
                         .scratch = "ax cx dx si di r8-11 r16-31 v0-31 k1-7",
                         .frame = "sp bp",
                         .arguments = "di si dx cx r8-9 ax",
                         .results = "ax dx cx",
                         .vectorArguments = "v0-7",
                         .vectorResults = "v0-3",
                         .vectorViews = "xyz"};

constexpr Convention aarch64{.parse = aarch64Register,
                             .scratch = "x0-17 v0-7 v16-31 p0-7",
                             .frame = "sp x29",
                             .arguments = "x0-8",
                             .results = "x0-7",
                             .vectorArguments = "v0-7; p0-3",
                             .vectorResults = "v0-7; p0-3",
                             .vectorViews = "vqz"};

constexpr Convention riscv{.parse = riscvRegister,
                           .scratch = "a0-7 t0-6 fa0-7 ft0-11",
                           .frame = "sp s0",
                           .arguments = "a0-7 t0-6; fa0-7 ft0-11",
                           .results = "a0-1; fa0-1"};

constexpr Convention amdgpu{
    .parse = amdgpuRegister,
    .scratch =
        "v0-39 v48-55 v64-71 v80-87 v96-103 v112-119 v128-135 v144-151 "
        "v160-167 v176-183 v192-199 v208-215 v224-231 v240-247 a0-31 s0-29",
    .frame = "s32-33",
    .arguments = "v0-31 s0-29",
    .results = "v0-31 s0-29",
    .scratchOfEntry = "v0-255 a0-255 s36-105"};

constexpr Convention power{.parse = powerRegister,
                           .scratch = "r3-12 f0-13 v0-19",
                           .frame = "r1 r31",
                           .arguments = "r3-12; f1-13",
                           .results = "r3-10; f1-8",
                           .vectorArguments = "v2-13",
                           .vectorResults = "v2-9"};

// Where the operands show it, the reader adds loads and stores by itself.
// clang-format off
const std::vector<Machine> &machines() {
  static const std::vector<Machine> rows{
    {"x86* i[3-6]86 amd64", Dialect::X86, &x86, {
      {Stores, "stos* movs[bwlq] maskmov* vmaskmovdqu fst[lspt]* fist* fnst[ce]*"},
      {Calls, "call*"}, {Branches, "j* loop*"}, {Returns, "ret* iret* ud2"},
      {Fences, "?fence"}, {Atomic, "cmpxchg* xadd* lock"},
      {Vector, "!*s[sd] !*s[sd][lq] !*cvt*s[sd]2* !*mov[dq] !*extr* *"},
      {OnlyReads, "cmp[bwlq] test* bt[wlq] *comis? *ptest k*test* push* nop* prefetch* "
                  "mul[bwlq] div[bwlq] idiv? !fst* !fist* !fnst* f* *ldmxcsr"},
      {WritesAll, "xchg* xadd* mulx* *gather* *scatter* vp2intersect*"},
      {Implicit, "mul[bwlq] div[bwlq] idiv? c[bwlq]t[wldoq] cmpxchg* mulx* rep* stos* lods* "
                 "movs[bwlq] *pcmp?str* *maskmov[dq]* rd* wr* cpuid sys* ?ahf x[gs]etbv "
                 "xsave* xrstor* monitor* mwait* in[bwl] out[bwl] *aes*kl encodekey* "
                 "loop* j*cxz"},
      {Barrier, "push* pop[wlq] *mxcsr"}, {SharesState, "f*"},
      {SetsFlags, "!mov* !lea* *comis? *test* !v* !p[!o]* !*[ps][sd] *"},
      {ReadsFlags, "!jmp* j* set* *cmov* adc* adox* sbb* rc[lr]* pushf* lahf ccmp* ctest*"}}},
    {"aarch64* arm64*", Dialect::Arm, &aarch64, {
      {Loads, "ld* cas* swp*"}, {Stores, "st* cas* swp*"},
      {Calls, "bl blr blra*"}, {Branches, "b b.* br bra* cb* tbz tbnz"}, {Returns, "ret*"},
      {Fences, "dmb dsb isb"},
      {Atomic, "cas* swp* ldadd* ldclr* ldeor* ldset* ld[su]m[ai][xn]* lda[prx]* ldx[rp]* "
               "stl* stx[rp]*"},
      {WritesAll, "cas*"}, {Vector, "![su]mov* *"},
      {OnlyReads, "cmp cmn tst ccm[pn] fcmp fcmpe fccmp* ptest msr prf*"},
      {Implicit, "smst* msr mrs svc hint pac* aut* cpyf* cpy[pme]* set[gpme]* *ffr* ldff* ldnf*"},
      {Barrier, "movprfx"},
      {SetsFlags, "cmp* cmn tst ccm* fcmp* fccmp* adds subs ands bics negs adcs sbcs ngcs "
                  "while* ptest ptrues pfirst pnext brk*s *match eors orrs n*s movs cterm*"},
      {ReadsFlags, "b.* cs* cinc cinv cneg fcsel ccm* fccmp* adc* sbc* ngc*"}}},
    {"riscv*", Dialect::Plain, &riscv, {
      {Stores, "s[bhwdq] s[bhwdc].* fs[hwdq] vse[0-9]* vsse[0-9g]* vssseg* vs[ou]x* vsm.v "
               "vs[1248]r.v c.s[bhwd] c.s[wd]sp c.fs* th.s[bhwd]* th.s*r[bhwd] amo*"},
      {Calls, "call tail jal jalr"}, {Returns, "ret mret sret cm.popret*"},
      {Branches, "j jr jump beq* bne* blt* bge* bgt* ble*"},
      {Fences, "fence*"}, {Atomic, "amo* lr.* sc.*"},
      {Vector, "!vset* !vmv.x.s !vfmv.f.s !vslide1* v*"}, {SharesState, "v*"},
      {Spills, "cm.push"}, {WritesAll, "th.l?d th.l?ud th.*i[ab] cv.[ls][bhw]*"},
      {Implicit, "csr* fs[rfc][mlsr]* fr[rfc][mlsr]* ecall ebreak cm.* amocas*"}}},
    {"amdgcn* amdgpu*", Dialect::Amdgpu, &amdgpu, {
      {Loads, "*_load* ds_read* !image_store* image_*"},
      {Stores, "*_store* ds_write* exp export"},
      {Atomic, "*_atomic* !ds_*permute* !ds_swizzle* !ds_read* !ds_write* !ds_load* "
               "!ds_store* ds_*"},
      {Calls, "s_swap*pc* s_call*"}, {Branches, "s_branch s_cbranch*"},
      {Returns, "s_endpgm s_set*pc*"}, {Fences, "s_barrier* *_*inv* *_wb* s_sendmsg*"},
      {OnlyReads, "s_cmp* s_bitcmp* v_cmpx* s_setreg* s_wait* s_set*pc*"},
      {WritesAll, "v_*_co_* v_addc* v_subb* v_mad_*[iu]64* v_div_scale* v_dual* *swap* "
                  "v_add_[iu]32_e64 v_sub*_[iu]32_e64"},
      {Implicit, "?_movrel* s_set_gpr_idx*"},
      {Barrier, "v_div_fmas* v_dual* v_cmpx* *exec* s_?etreg* s_get*pc* s_wait* s_mem*"},
      {SetsFlags, "!s_mov* !s_*load* !s_mul* s_*"},
      {ReadsFlags, "s_cselect* s_cmov* s_addc* s_subb* s_*_ci_* s_cbranch_scc*"}}},
    {"ppc* powerpc*", Dialect::Power, &power, {
      {Loads, "!li !lis !la !lwsync !pli l* pl*"}, {Stores, "st* pst* evst*"},
      {Calls, "bl bla bctrl blrl"}, {Returns, "b*lr"},
      {Branches, "!bl !bla !bctrl !blr* !br[dwh] !bperm* !bcd* b*"},
      {Fences, "*sync eieio"}, {Atomic, "l?arx st?cx."},
      {Vector, "v* xv* xx* lxv* stxv* lv* stv*"},
      {OnlyReads, "!cmpb cmp* fcmp* xscmp[uo]* !mtvsr* !mtfpr* mt* t[wd]* dcb*"},
      {WritesAll, "l*u l*ux st*u st*ux"},
      {Implicit, "*xvp* *lq* *stq* xxm[tf]acc *ger* lmw stmw sc"},
      {Barrier, "!m[tf]vsr* !m[tf]fpr* m[tf]*"},
      {SetsFlags, "*. add[cez]* addic* addme sub[fc][cez]* subc subfic subfme sra* cmp* "
                  "fcmp* ft* x[sv]cmp* x[sv]t* cr* mcrf"},
      {ReadsFlags, "!blr b* isel* add[ez]* addme subf[ez]* subfme cr* mf*cr* set* mcrf"}}},
    {"arm* thumb*", Dialect::Plain, nullptr, {
      {Loads, "ldr* ldm* lda* vld*"}, {Stores, "str* stm* stl* vst*"},
      {Spills, "push* vpush*"}, {Calls, "bl blx bl[a-z][a-z] blx??"}, {Returns, "bx*"},
      {Branches, "!bic* !bf[ic] !blx b b.w b?? b??.w cbz cbnz tb[bh] le letp wls*"},
      {Fences, "dmb dsb isb"}, {Atomic, "ldrex* strex* lda* stl*"}}},
    {"mips*", Dialect::Plain, nullptr, {
      {Loads, "l[bhwd]*"}, {Stores, "s[bhwd] s[wd][lr] s[wd]*c1 st.? s[bhw]16 sw[pm]* sc scd"},
      {Calls, "jal* bal*"}, {Returns, "jr*"}, {Branches, "j b bc* b[enlg][eqtn]*"},
      {Fences, "sync"}, {Atomic, "ll lld sc scd"}}},
    {"loongarch*", Dialect::Plain, nullptr, {
      {Loads, "ld* fld* !*vldi *vld*"}, {Stores, "st* fst* *vst* sc.*"},
      {Calls, "bl jirl call* tail*"}, {Branches, "b bc[en][qe]z b[enlg][eqt]*"},
      {Fences, "?bar"}, {Atomic, "am* ll.* sc.*"}, {Vector, "!*pick* !*insgr* v* xv*"}}},
    {"s390* systemz*", Dialect::Plain, nullptr, {
      {Stores, "st* vst* vsce* mvc mv*hi mvi* [nox][ci] [nox]iy a*si"},
      {Calls, "bras brasl basr"}, {Branches, "j* c*j c*j[ehln]* brct*"}, {Fences, "bcr"},
      {Atomic, "cs cs[gy] cds* la[anox] la[anox][lg]*"}, {Vector, "!vlgv* !vlvg* v*"}}},
    {"wasm*", Dialect::Plain, nullptr, {
      {Loads, "*.load*"}, {Stores, "*.store* memory.copy memory.fill global.set table.set"},
      {Calls, "call* return_call*"}, {Branches, "br br_*"}, {Fences, "atomic.fence"},
      {Atomic, "*.atomic.*"}, {Vector, "!*_lane* v128.* [if]*x[0-9]*"}}},
    {"nvptx*", Dialect::Plain, nullptr, {
      {Loads, "ld.*"}, {Stores, "st.* sust.*"}, {Calls, "call*"}, {Branches, "bra* brx*"},
      {Fences, "fence* membar* bar.* barrier*"}, {Atomic, "atom.* red.*"}}},
    {"msp430* m68k*", Dialect::DestinationLast, nullptr, {
      {Calls, "call* jsr bsr"}, {Branches, "j* br* b[cegmlnpv][a-z]"}, {Spills, "push*"},
      {OnlyReads, "cmp* tst* bit* btst* lea*"}, {Atomic, "cas*"}}},
    {"*", Dialect::Plain, nullptr, {
      {Loads, "!ldi ld* l[bhwd] l[0-9]*i *load*"},
      {Stores, "st* vst* s[bhwd] s[0-9]*i *store* out"}, {Spills, "push*"},
      {Calls, "*call* jsr* jal* bl bsr bsic"},
      {Branches, "j* rjmp br* b ba b[enlg] b[enlg][eqtu]* fb* goto*"},
      {Fences, "fence* membar memw barrier"}, {Atomic, "cas* swap ldstub lock atm*"}}},
  };
  return rows;
}
// clang-format on

} // namespace

WordPatterns::WordPatterns(const char *patterns) {
  for (StringRef pattern : llvm::split(patterns, ' ')) {
    bool isMatch = !pattern.consume_front("!");
    globs.emplace_back(cantFail(llvm::GlobPattern::create(pattern)), isMatch);
  }
}

bool WordPatterns::match(StringRef word) const {
  for (const auto &[glob, isMatch] : globs)
    if (glob.match(word))
      return isMatch;
  return false;
}

unsigned Machine::traitsOf(StringRef opcode) const {
  unsigned traits = 0;
  for (const auto &[trait, patterns] : opcodes)
    traits |= patterns.match(opcode) ? trait : 0;
  return traits;
}

const Machine &machineFor(StringRef target) {
  return *llvm::find_if(machines(), [&](const Machine &machine) {
    return machine.architectures.match(target.split('-').first);
  });
}

} // namespace recheck::report
