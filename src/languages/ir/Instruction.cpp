#include "recheck/languages/ir/Instruction.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

Instruction::Operand readOperand(StringRef text, StringRef sharedType) {
  std::vector<StringRef> words = splitOutsideBrackets(text, " ");
  // A constant such as `splat (i8 1)` is its opcode, flags and brackets.
  size_t first = words.size() - 1;
  if (first > 0 && words[first].starts_with("("))
    for (--first; first > 0 && isInstructionFlag(words[first]);)
      --first;
  if (first > 0)
    return {spanning(words.front(), words[first - 1]),
            spanning(words[first], words.back())};
  return sharedType.empty() ? Instruction::Operand{text}
                            : Instruction::Operand{sharedType, text};
}

/// Reads `i32 @f(i32 %x) #0` up to the arguments, and gives those.
StringRef readCallee(StringRef text, Instruction &call) {
  for (StringRef word : splitOutsideBrackets(text, " ")) {
    word = word.rtrim(',');
    if (!startsWithAny(word, {"@", "%"}) || !word.ends_with(")"))
      continue;
    call.resultType = text.take_front(word.begin() - text.begin()).rtrim();
    call.callee = word.split('(').first;
    return word.split('(').second.drop_back();
  }
  return "";
}

} // namespace

std::vector<StringRef> splitOutsideBrackets(StringRef text,
                                            StringRef separator) {
  std::vector<StringRef> parts;
  int depth = 0;
  for (StringRef rest = text; !rest.empty();) {
    StringRef token = consumeIrToken(rest);
    depth += llvm::is_contained({"(", "[", "{", "<"}, token) ? 1 : 0;
    depth -= llvm::is_contained({")", "]", "}", ">"}, token) ? 1 : 0;
    if (depth == 0 && token == separator)
      parts.push_back(
          std::exchange(text, rest).drop_back(rest.size() + 1).trim());
  }
  parts.push_back(text.trim());
  std::erase(parts, "");
  return parts;
}

std::optional<Instruction> parseInstruction(StringRef line) {
  std::vector<StringRef> all =
      splitOutsideBrackets(withoutIrComment(line), " ");
  ArrayRef<StringRef> words = all;
  Instruction instruction;
  if (words.size() > 2 && words[0].starts_with("%") && words[1] == "=") {
    instruction.result = words[0];
    words = words.drop_front(2);
  }
  words = words.drop_while([](StringRef word) {
    return llvm::is_contained({"tail", "musttail", "notail"}, word);
  });
  if (words.empty() ||
      !consistsOf(words[0], [](char c) { return isLower(c) || c == '_'; }) ||
      llvm::is_contained({"define", "declare", "type", "target", "attributes",
                          "source_filename"},
                         words[0]))
    return std::nullopt;

  instruction.opcode = words.consume_front();
  while (!words.empty() && isInstructionFlag(words[0]))
    instruction.flags.push_back(words.consume_front());
  if (!words.empty() &&
      llvm::is_contained({"icmp", "fcmp"}, instruction.opcode))
    instruction.predicate = words.consume_front();
  if (words.empty())
    return instruction;

  StringRef operands = spanning(words.front(), words.back());
  if (instruction.opcode == "call" || instruction.opcode == "invoke") {
    operands = readCallee(operands, instruction);
  } else if (const StringRef *to = llvm::find(words, "to");
             to != words.begin() && to + 1 < words.end()) {
    instruction.resultType = to[1].rtrim(',');
    operands = spanning(words.front(), to[-1]);
  }
  StringRef type;
  for (StringRef text : splitOutsideBrackets(operands, ","))
    if (!startsWithAny(text, {"!", "align "}))
      type = instruction.operands.emplace_back(readOperand(text, type)).type;
  return instruction;
}

bool isInstructionFlag(StringRef word) {
  return llvm::is_contained({"nsw", "nuw", "nusw", "inbounds", "exact",
                             "disjoint", "nneg", "samesign", "fast", "nnan",
                             "ninf", "nsz", "arcp", "contract", "afn",
                             "reassoc", "nofpexcept"},
                            word);
}

} // namespace recheck::languages
