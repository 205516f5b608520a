#include "recheck/languages/ir/IrInstruction.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::languages {
namespace {

IrInstruction::Operand readOperand(StringRef text, StringRef sharedType) {
  std::vector<StringRef> words = splitIrWords(text);
  // The operand's value is its last word, and its type is all before that. But
  // a value that ends in parentheses, such as `splat (i8 1)`, also includes the
  // keyword and any flags before them.
  size_t first = words.size() - 1;
  if (first > 0 && words[first].starts_with("("))
    for (--first; first > 0 && isInstructionFlag(words[first]);)
      --first;
  if (first > 0)
    return {spanning(words.front(), words[first - 1]),
            spanning(words[first], words.back())};
  return sharedType.empty() ? IrInstruction::Operand{text}
                            : IrInstruction::Operand{sharedType, text};
}

/// Reads the return type and the callee of a call such as `i32 @f(i32 %x) #0`
/// into `call`, and gives the text of the arguments.
StringRef readCallee(StringRef text, IrInstruction &call) {
  for (StringRef word : splitIrWords(text)) {
    word = word.rtrim(',');
    if (!startsWithAny(word, {"@", "%"}) || !word.contains('(') ||
        !word.ends_with(")"))
      continue;
    call.resultType = text.take_front(word.begin() - text.begin()).rtrim();
    call.callee = word.split('(').first;
    return word.split('(').second.drop_back();
  }
  return "";
}

/// Cuts `text` before each token that is outside brackets and strings, and for
/// which `startsPart` holds. The parts lose blanks and commas at their start.
std::vector<StringRef>
splitOutsideBrackets(StringRef text, function_ref<bool(StringRef)> startsPart) {
  std::vector<StringRef> parts;
  int depth = 0;
  for (StringRef rest = text; !rest.empty();) {
    StringRef ahead = rest;
    StringRef token = consumeIrToken(rest);
    if (depth == 0 && startsPart(token))
      parts.push_back(std::exchange(text, ahead).drop_back(ahead.size()));
    depth += llvm::is_contained({"(", "[", "{", "<"}, token) ? 1 : 0;
    depth -= llvm::is_contained({")", "]", "}", ">"}, token) ? 1 : 0;
  }
  parts.push_back(text);
  for (StringRef &part : parts)
    part = part.ltrim(',').trim();
  std::erase(parts, "");
  return parts;
}

} // namespace

std::vector<StringRef> splitIrWords(StringRef text) {
  return splitOutsideBrackets(text, [](StringRef token) {
    return startsWithAny(token, {" ", "\t", "%", "<"});
  });
}

std::vector<StringRef> splitIrList(StringRef text) {
  return splitOutsideBrackets(text,
                              [](StringRef token) { return token == ","; });
}

std::optional<IrInstruction> parseInstruction(StringRef line) {
  IrInstruction instruction;
  StringRef code = withoutIrComment(line).ltrim();
  if (code.starts_with("%")) {
    StringRef rest = code;
    while (!rest.empty() && !rest.starts_with("="))
      consumeIrToken(rest);
    instruction.result = code.drop_back(rest.size()).rtrim();
    code = rest.substr(1);
  }
  std::vector<StringRef> all = splitIrWords(code);
  ArrayRef<StringRef> words = all;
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
  for (StringRef text : splitIrList(operands))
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
