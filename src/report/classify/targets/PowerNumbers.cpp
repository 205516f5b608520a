// PowerPC writes its registers as bare numbers, so only the opcode tells them
// from constants.
#include "PowerNumbers.h"

#include "../Machines.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

/// The operands that a PowerPC opcode takes, one letter each; empty if the
/// opcode is unknown. `x` is a VSX register, `i` a constant and `m` an address;
/// the other letters are register banks.
StringRef operandsOf(StringRef opcode) {
  // clang-format off
  static const std::vector<std::pair<StringLiteral, WordGlobList>> forms{
    {"r", "m[tf]lr m[tf]ctr"},
    {"ri", "li lis cmp[wd]i cmpl[wd]i"},
    {"rr", "mr neg not exts[bhw] cnt[lt]z[wd] popcnt[wd] add[zm]e cmp[wd] cmpl[wd]"},
    {"rri", "addi addi[sc] andi andis ori oris xori xoris mulli subfic s[lr][wd]i sra[wd]i "
            "rotl[wd]i clr[lr][wd]i"},
    {"rrr", "add add[ce] sub sub[fc] subf[ce] and andc or orc nor nand xor eqv mull[wd] "
            "mulh[wd]* div[wd]* mod[su][wd] s[lr][wd] sra[wd] rotl[wd] l[bhw][za]x ldx "
            "st[bhwd]x l?brx st?brx isel[egl][qt]"},
    {"rrii", "rldic* rldimi"}, {"rriii", "rlwinm rlwimi"},
    {"rrri", "isel"}, {"rrrr", "madd[lh]d*"},
    {"rm", "l[bhw][za] l[bhw][za]u ld ldu st[bhwd] st[bhwd]u"},
    {"fm", "lf[sd] stf[sd]"}, {"frr", "lf[sd]x stf[sd]x"},
    {"ff", "fmr fneg fabs frsp fsqrt*"}, {"fff", "fadd* fsub* fmul* fdiv*"},
    {"ffff", "fmadd* fmsub* fnmadd* fnmsub*"},
    {"xm", "lxv stxv"}, {"xrr", "lxvx stxvx lxv[dw][24]x stxv[dw][24]x"},
    {"xr", "mtvsrd mtvsrw[azs] mtfpr*"}, {"rx", "mfvsrd mfvsrwz mffpr*"},
    {"xx", "xxswapd"},
    {"xxx", "x[sv]add[sd]p x[sv]sub[sd]p x[sv]mul[sd]p x[sv]div[sd]p xxl* xxmrg*"},
    {"vi", "vspltis?"}, {"vv", "vmr"}, {"vrr", "lvx stvx"},
    {"vvv", "vadd* vsub* vand* vor vxor vnor vmul* vmin* vmax* vs[lr][bhwd] vsra? vmrg*"},
    {"vvvv", "vperm vsel"},
  };
  // clang-format on
  for (const auto &[letters, opcodes] : forms)
    if (opcodes.match(opcode.rtrim('.')))
      return letters;
  return "";
}

bool namesRegister(StringRef operand) {
  operand.consume_front("%");
  return llvm::is_contained({"r", "f", "v", "vs"},
                            consumeWhile(operand, isLower)) &&
         consistsOf(operand, isDigit);
}

} // namespace

PowerPcOperands namePowerRegisters(StringRef opcode,
                                   ArrayRef<StringRef> operands) {
  PowerPcOperands result{{operands.begin(), operands.end()}};
  if (llvm::any_of(operands, namesRegister))
    return result;
  StringRef letters = operandsOf(opcode);
  for (auto [index, operand] : llvm::enumerate(result.named)) {
    char letter = letters.size() == operands.size() ? letters[index] : '?';
    auto [offset, base] = operands[index].rsplit('(');
    unsigned number = 0;
    bool isNumber = !operands[index].getAsInteger(10, number);
    if (base.consume_back(")") && consistsOf(base, isDigit))
      operand = (offset + "(r" + base + ")").str();
    else if (isNumber && letter == '?')
      for (char bank : StringRef("rfv"))
        result.suspects.push_back(bank + std::to_string(number % 32));
    else if (isNumber && letter != 'i')
      operand.insert(0, letter == 'x' ? "vs" : std::string(1, letter));
  }
  return result;
}

} // namespace recheck::report
