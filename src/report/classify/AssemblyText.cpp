#include "recheck/report/AssemblyText.h"

#include "Listing.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

bool isSymbolChar(char c) { return isWordChar(c) || c == '.' || c == '$'; }

StringRef consumeWord(StringRef &text) {
  StringRef word = consumeWhile(text, [](char c) { return !isBlank(c); });
  text = text.ltrim();
  return word;
}

/// The opcode of an instruction that is written as an assignment; else empty.
/// Hexagon and BPF write `r0 = add(r1,r2)`, `r0 += r1` and `memw(r0+#0) = r1`.
StringRef opcodeOfAssignment(StringRef target, StringRef rest) {
  StringRef sign = consumeWord(rest);
  if (!sign.ends_with("=") || sign.size() > 4)
    return "";
  if (target.contains("mem"))
    return "store";
  if (startsWithAny(rest, {"*(", "mem", "vmem"}))
    return "load";
  StringRef name = consumeWhile(rest, isWordChar);
  return !name.empty() && rest.starts_with("(") ? name : sign;
}

} // namespace

OpcodeAndOperands findMnemonic(StringRef code) {
  // Skip the `{` of an instruction bundle that opens on the line of its first
  // instruction.
  code.consume_front("{ ");
  StringRef rest = code;
  StringRef word = consumeWord(rest);
  if (word == "if" && rest.contains("goto"))
    return {"goto", code};
  // A predicate (`@%p1 bra`) or an encoding (`{vex} vpdpbusd`) may come first.
  if (word == "if" && rest.starts_with("("))
    return findMnemonic(rest.split(") ").second);
  if (!rest.empty() &&
      (startsWithAny(word, {"@%", "@!", "(p"}) || word == "lock" ||
       word == "notrack" || (word.starts_with("{") && !word.starts_with("{{"))))
    return findMnemonic(rest);
  if (word.starts_with("*("))
    return {"store", code};
  if (word.empty() || !isAlpha(word.front()) || word.ends_with(":"))
    return {};
  if (StringRef opcode = opcodeOfAssignment(word, rest); !opcode.empty())
    return {opcode, code};
  StringRef opcode = word.take_while(isSymbolChar);
  return {opcode, code.substr(opcode.end() - code.begin()).ltrim()};
}

std::vector<StringRef> splitOperands(StringRef operands) {
  std::vector<StringRef> list;
  StringRef start = operands;
  int depth = 0;
  for (StringRef rest = operands; !rest.empty();) {
    StringRef token = consumePatternToken(rest);
    depth += llvm::is_contained({"(", "[", "{"}, token) ? 1 : 0;
    depth -= llvm::is_contained({")", "]", "}"}, token) ? 1 : 0;
    if (token == "," && depth <= 0) {
      list.push_back(start.drop_back(rest.size() + 1).trim());
      start = rest;
    }
  }
  if (!operands.empty())
    list.push_back(start.trim());
  return list;
}

StringRef consumeLocalLabel(StringRef &text) {
  if (!startsWithAny(text, {".L", "L..", "LBB", "LCPI", "LJTI", "Ltmp", "Lloh",
                            "LPC", "$BB", "$CPI", "$tmp", "$L__"}))
    return "";
  return consumeWhile(text, isSymbolChar);
}

StringRef symbolIn(StringRef operands) {
  for (StringRef operand : splitOperands(operands)) {
    operand.consume_front("#");
    StringRef word = operand.take_while(isSymbolChar);
    StringRef number = word.drop_while(isLower);
    bool isRegister =
        (word.size() - number.size() == 1 || word.starts_with("cr")) &&
        consistsOf(number, isDigit);
    if (!word.empty() && !isDigit(word.front()) && word.front() != '$' &&
        !isRegister)
      return word;
  }
  return "";
}

} // namespace recheck::report
