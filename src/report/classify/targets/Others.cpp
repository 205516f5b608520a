// The opcodes of the targets whose registers and conventions are not known.
#include "Targets.h"

namespace recheck::report {

// clang-format off
std::vector<TargetFacts> otherMachines() {
  using Dialect = TargetFacts::Dialect;
  return {
    {"arm* thumb*", Dialect::Plain, {
      {Cheap, "{mov,mvn,add,sub,and,orr,eor,bic,lsl,lsr,asr}{,s}{,.w} mov[wt] cmp cmp.w"},
      {Loads, "ldr* ldm* lda* vld*"}, {Stores, "str* stm* stl* vst*"},
      {Spills, "push* vpush*"}, {Calls, "bl blx bl[a-z][a-z] blx??"}, {Returns, "bx*"},
      {Branches, "!bic* !bf[ic] !blx b b.w b?? b??.w cbz cbnz tb[bh] le letp wls*"},
      {Fences, "dmb dsb isb"}, {Atomic, "ldrex* strex* lda* stl*"}}},
    {"mips*", Dialect::Plain, {
      {Loads, "l[bhwd]*"}, {Stores, "s[bhwd] s[wd][lr] s[wd]*c1 st.? s[bhw]16 sw[pm]* sc scd"},
      {Calls, "jal* bal*"}, {Returns, "jr*"}, {Branches, "j b bc* b[enlg][eqtn]*"},
      {Fences, "sync"}, {Atomic, "ll lld sc scd"}}},
    {"loongarch*", Dialect::Plain, {
      {Loads, "ld* fld* !*vldi *vld*"}, {Stores, "st* fst* *vst* sc.*"},
      {Calls, "bl jirl call* tail*"}, {Branches, "b bc[en][qe]z b[enlg][eqt]*"},
      {Fences, "?bar"}, {Atomic, "am* ll.* sc.*"}, {Vector, "!*pick* !*insgr* v* xv*"}}},
    {"s390* systemz*", Dialect::Plain, {
      {Cheap, "{l,a,s,n,o,x}{r,gr} {l,a}{hi,ghi} l{,l}gfr"},
      {Stores, "st* vst* vsce* mvc mv*hi mvi* [nox][ci] [nox]iy a*si"},
      {Calls, "bras brasl basr"}, {Branches, "j* c*j c*j[ehln]* brct*"}, {Fences, "bcr"},
      {Atomic, "cs cs[gy] cds* la[anox] la[anox][lg]*"}, {Vector, "!vlgv* !vlvg* v*"}}},
    {"wasm*", Dialect::Plain, {
      {Loads, "*.load*"}, {Stores, "*.store* memory.copy memory.fill global.set table.set"},
      {Calls, "call* return_call*"}, {Branches, "br br_*"}, {Fences, "atomic.fence"},
      {Atomic, "*.atomic.*"}, {Vector, "!*_lane* v128.* [if]*x[0-9]*"}}},
    {"nvptx*", Dialect::Plain, {
      {Loads, "ld.*"}, {Stores, "st.* sust.*"}, {Calls, "call*"}, {Branches, "bra* brx*"},
      {Fences, "fence* membar* bar.* barrier*"}, {Atomic, "atom.* red.*"}}},
    {"msp430* m68k*", Dialect::DestinationLast, {
      {Calls, "call* jsr bsr"}, {Branches, "j* br* b[cegmlnpv][a-z]"}, {Spills, "push*"},
      {OnlyReads, "cmp* tst* bit* btst* lea*"}, {Atomic, "cas*"}}},
    {"*", Dialect::Plain, {
      {Loads, "!ldi ld* l[bhwd] l[0-9]*i *load*"},
      {Stores, "st* vst* s[bhwd] s[0-9]*i *store* out"}, {Spills, "push*"},
      {Calls, "*call* jsr* jal* bl bsr bsic"}, {Returns, "exit"},
      {Branches, "j* rjmp br* b ba b[enlg] b[enlg][eqtu]* fb* goto*"},
      {Fences, "*fence* membar memw barrier dmb dsb isb *sync"},
      {Atomic, "cas* swap ldstub lock atm*"}}},
  };
}
// clang-format on

} // namespace recheck::report
