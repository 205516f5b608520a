// The names follow LLVM's script step for step; see NOTICE.

#include "VirtualRegisters.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace recheck::formats {
namespace {

bool isClassChar(char c) { return isLower(c) || isDigit(c) || c == '_'; }

bool isTypeChar(char c) {
  return isLower(c) || isDigit(c) || c == '<' || c == '>' || c == ' ';
}

/// Consumes `dead %1.sub0:gpr(s32)`; gives `%1`.
StringRef consumeDefinedRegister(StringRef &text) {
  while (text.consume_front("dead ") || text.consume_front("undef ")) {
  }
  StringRef start = text;
  if (!text.consume_front("%") || consumeWhile(text, isDigit).empty())
    return "";
  StringRef name = start.drop_back(text.size());
  for (StringRef lead : {".", ":"})
    if (text.consume_front(lead) && consumeWhile(text, isClassChar).empty())
      return "";
  if (text.consume_front("(") &&
      (consumeWhile(text, isTypeChar).empty() || !text.consume_front(")")))
    return "";
  return name;
}

struct VirtualRegisterDefinition {
  llvm::SmallVector<StringRef, 4> registers;
  StringRef opcode;
};

/// Reads the registers that a MIR instruction defines, and its opcode. The
/// result has no registers unless the line defines only virtual ones.
VirtualRegisterDefinition parseDefinition(StringRef line,
                                          const testfile::Quirks &quirks) {
  VirtualRegisterDefinition definition;
  line = line.ltrim(' ');
  do {
    StringRef name = consumeDefinedRegister(line);
    if (name.empty())
      return {};
    definition.registers.push_back(name);
  } while (line.consume_front(", "));
  if (!line.consume_front(" = "))
    return {};
  while (!line.empty() && isLower(line.front()) &&
         isKnownMachineFlag(line.split(' ').first, quirks))
    line = line.split(' ').second;
  definition.opcode = consumeWhile(line, isWordChar);
  // An opcode starts with a capital letter, or with `t` as Thumb's do. Any
  // other word means that the line is no instruction.
  if (definition.opcode.size() < 2 ||
      (!isUpper(definition.opcode[0]) && definition.opcode[0] != 't'))
    return {};
  return definition;
}

std::string stemFor(StringRef opcode) {
  bool isPseudo = opcode.ends_with("_PSEUDO");
  opcode.consume_front("G_");
  // Keep the first seven characters of an opcode that ends in `_PSEUDO`. That
  // copies a bug in LLVM's scripts, which mean to cut off the suffix.
  if (isPseudo)
    opcode = opcode.take_front(StringRef("_PSEUDO").size());
  StringRef stem = llvm::StringSwitch<StringRef>(opcode)
                       .Cases({"CONSTANT", "FCONSTANT"}, "C")
                       .Cases({"INTRINSIC", "INTRINSIC_W_SIDE_EFFECTS"}, "INT")
                       .Case("EXTRACT_VECTOR_ELT", "EVEC")
                       .Case("GLOBAL_VALUE", "GV")
                       .Case("IMPLICIT_DEF", "DEF")
                       .Case("INSERT_VECTOR_ELT", "IVEC")
                       .Case("MERGE_VALUES", "MV")
                       .Case("SHUFFLE_VECTOR", "SHUF")
                       .Case("UNMERGE_VALUES", "UV")
                       .Default(opcode);
  // Add `_` if the name ends in a digit, so that a counter after it stays apart
  // from the opcode's own digits.
  return stem.str() + (stem.empty() || isDigit(stem.back()) ? "_" : "");
}

class VirtualRegisterNamer {
public:
  void addLine(StringRef line, const VirtualRegisterDefinition &definition) {
    for (StringRef name : definition.registers) {
      auto [entry, isNew] = variables.try_emplace(name);
      if (isNew) {
        entry->second = stemFor(definition.opcode);
        if (size_t earlier = stemCounts[entry->second]++)
          entry->second += std::to_string(earlier);
      }
      text.append(line.begin(), name.begin());
      addVariable(entry->second, ":%[0-9]+");
      line = line.drop_front(name.end() - line.begin());
    }
    addUses(line);
    text += '\n';
  }

  std::string text;

private:
  void addVariable(StringRef variable, StringRef pattern) {
    text += "[[";
    text += variable;
    text += pattern;
    text += "]]";
  }

  /// Appends `line`, with a variable for each register that has been captured.
  /// A register that is used before its definition keeps its number.
  void addUses(StringRef line) {
    for (size_t at = line.find('%'); at != StringRef::npos;
         at = line.find('%')) {
      text += line.take_front(at);
      StringRef rest = line.drop_front(at + 1);
      StringRef name =
          line.substr(at, consumeWhile(rest, isWordChar).size() + 1);
      if (auto known = variables.find(name); known != variables.end())
        addVariable(known->second, "");
      else
        text += name;
      line = rest;
    }
    text += line;
  }

  llvm::StringMap<std::string> variables;
  llvm::StringMap<size_t> stemCounts;
};

} // namespace

std::string captureVirtualRegisters(StringRef body,
                                    const testfile::Quirks &quirks) {
  VirtualRegisterNamer namer;
  namer.text.reserve(body.size() + (body.size() / 2));
  while (!body.empty()) {
    StringRef line = consumeLine(body);
    namer.addLine(line, parseDefinition(line, quirks));
  }
  return std::move(namer.text);
}

} // namespace recheck::formats
