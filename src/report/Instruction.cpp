#include "Instruction.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/MachineFlags.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using formats::Instructions;

bool isNameChar(char c) { return isWordChar(c) || c == '.' || c == '$'; }

StringRef consumeWord(StringRef &text) {
  consumeWhile(text, isBlank);
  return consumeWhile(text, [](char c) { return !isBlank(c); });
}

StringRef assemblyOpcode(StringRef text) {
  StringRef word = consumeWord(text);
  // A predicate (`@%p1 bra`) or an encoding (`{vex} vpdpbusd`) may come first.
  if (startsWithAny(word, {"@%", "@!", "(p"}) ||
      (word.starts_with("{") && !word.starts_with("{{")))
    word = consumeWord(text);
  if (word.starts_with("*("))
    return "store";
  if (word.empty() || !isAlpha(word.front()) || word.ends_with(":"))
    return "";
  // Some targets write `r0 = add(r1,r2)` or `r0 += r1`.
  if (StringRef sign = consumeWord(text);
      sign.ends_with("=") && sign.size() <= 4) {
    StringRef name = consumeWhile(text = text.ltrim(), isWordChar);
    return !name.empty() && text.starts_with("(") ? name : sign;
  }
  return word.take_while(isNameChar);
}

/// Words that stand before an opcode in IR or MIR.
bool isFlag(StringRef word) {
  // `disjoint` and the like are flags of IR too.
  return formats::isMachineFlag(word) ||
         llvm::is_contained({"tail", "musttail", "notail"}, word);
}

StringRef irOpcode(StringRef text) {
  if (startsWithAny(text, {";", "#", "!", "@", "-", "bb.", "define", "declare",
                           "Function Attrs:"}))
    return "";
  // An `=` after a string or a metadata operand defines nothing.
  if (size_t equals = text.find(" = ");
      equals < text.find_first_of(
                   "\"!", text.starts_with("%\"") ? text.find('"', 2) + 1 : 0))
    text = text.drop_front(equals + 3);
  StringRef word = consumeWord(text);
  while (isFlag(word))
    word = consumeWord(text);
  // The later lines of a `switch`, an `invoke` or a `landingpad`.
  bool continues =
      (word.starts_with("i") && consistsOf(word.drop_front(), isDigit)) ||
      llvm::is_contained({"to", "cleanup", "catch", "filter"}, word);
  if (word.empty() || !isAlpha(word.front()) || word.ends_with(":") ||
      continues)
    return "";
  return word.take_while(isNameChar);
}

bool consumeCapture(StringRef &text) {
  StringRef rest = text;
  if (!text.starts_with("[[") || !filecheck::consumePiece(rest).isVariable())
    return false;
  text = rest;
  return true;
}

/// `x0`, `xmm12`, `v1` of `v1.4s`, and x86's `eax` without its `%`.
bool looksLikeRegister(StringRef word) {
  StringRef letters = consumeWhile(word, isLower);
  if (!word.empty())
    return !letters.empty() && letters.size() <= 3 && consistsOf(word, isDigit);
  return letters.size() == 3 && StringRef("er").contains(letters[0]) &&
         llvm::is_contained({"ax", "bx", "cx", "dx", "si", "di"},
                            letters.drop_front());
}

/// Removes a name or register from the start of `text`, if one is there.
bool consumeName(StringRef &text, InstructionSyntax syntax) {
  StringRef rest = text;
  bool found = false;
  if (rest.consume_front("%")) {
    // `%2.sub_xmm` is a part of `%2`, and `%hi(x)` is an operator.
    found = (!consumeWhile(rest, isDigit).empty() ||
             !consumeWhile(rest, isNameChar).empty()) &&
            (syntax.style != Instructions::Assembly || !rest.starts_with("("));
  } else if (rest.consume_front("$")) {
    StringRef name = consumeWhile(rest, isWordChar);
    found = !name.empty() && (!isDigit(name[0]) || syntax.numberedRegisters);
  } else if (startsWithAny(rest, {".L", "LBB", "LCPI", "Ltmp", "Lloh"})) {
    found = !consumeWhile(rest, isNameChar).empty();
  } else if (syntax.style == Instructions::Assembly) {
    // AMDGPU's `v[0:1]`.
    if (startsWithAny(rest, {"v[", "s[", "a["})) {
      rest = rest.split(']').second;
      found = true;
    } else {
      found = looksLikeRegister(consumeWhile(rest, isWordChar));
    }
  }
  if (found)
    text = rest;
  return found;
}

} // namespace

InstructionSyntax syntaxOf(Instructions style, StringRef target) {
  return {style, style == Instructions::Assembly &&
                     startsWithAny(target, {"mips", "wasm"})};
}

StringRef opcodeOf(StringRef pattern, InstructionSyntax syntax) {
  if (syntax.style == Instructions::Assembly)
    return assemblyOpcode(pattern);
  return syntax.style == Instructions::IR ? irOpcode(pattern) : "";
}

StringRef withoutComment(StringRef pattern, InstructionSyntax syntax) {
  if (syntax.style == Instructions::Assembly)
    for (StringRef marker : {" # ", " // ", " ; ", " @ ", " ## "})
      pattern = pattern.take_front(pattern.find(marker));
  return pattern.rtrim();
}

std::string shapeOf(StringRef pattern, InstructionSyntax syntax) {
  std::string shape;
  // An opcode such as `ld1` must not pass for a register.
  const char *opcode = opcodeOf(pattern, syntax).data();
  while (!pattern.empty()) {
    if (pattern.data() != opcode &&
        (consumeCapture(pattern) || consumeName(pattern, syntax))) {
      shape += '_';
      continue;
    }
    size_t size = std::max<size_t>(pattern.take_while(isWordChar).size(), 1);
    shape += pattern.take_front(size);
    pattern = pattern.drop_front(size);
  }
  return shape;
}

} // namespace recheck::report
