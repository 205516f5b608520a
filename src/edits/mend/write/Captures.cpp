#include "Captures.h"

#include "../read/Operands.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {

std::string useOfName(StringRef name, bool numeric) {
  return fmt::format("[[{}{}]]", numeric ? "#" : "", name);
}

void CapturesOfOutputOperands::define(StringRef name, OutputSpan value,
                                      bool numeric) {
  std::vector<OutputSpan> operands = operandsIn(output, value);
  if (operands.size() != 1 || operands[0].begin > value.begin ||
      operands[0].end != value.end) {
    operandOfName.erase(name);
    return;
  }
  StringRef operand = output.text(operands[0]);
  StringRef lead = output.shown({operands[0].begin, value.begin});
  operandOfName[name] = operand;
  holders[operand].push_back({name, lead.str() + useOfName(name, numeric),
                              output.lineOf(value.begin), block});
}

void CapturesOfOutputOperands::noteUse(StringRef name, OutputSpan value) {
  size_t line = output.lineOf(value.begin);
  StringRef operand = operandOfName.lookup(name);
  if (operand.empty() ||
      output.text(output.trimmedLine(line)).split(" = ").first != operand)
    return;
  std::vector<CapturingVariable> &all = holders[operand];
  auto holder =
      llvm::find_if(llvm::reverse(all), [&](const CapturingVariable &other) {
        return other.name == name;
      });
  assert(holder != all.rend() && "define() records a name in both maps");
  all.push_back({name, holder->use, line, block});
}

std::optional<std::string>
CapturesOfOutputOperands::useOf(StringRef operand, size_t line,
                                ArrayRef<StringRef> preferred) const {
  auto found = holders.find(operand);
  if (found == holders.end()) {
    // For `%exit`, also look for a variable that holds `exit`. A basic block is
    // captured without the `%` at its label, `exit:`.
    if (!operand.consume_front("%") || isDigit(operand.front()))
      return std::nullopt;
    std::optional<std::string> bare = useOf(operand, line, preferred);
    return bare ? "%" + *bare : bare;
  }
  // Do not use a variable that captured a local name which has since got
  // another value. Another function has its own `%5`, and a register is soon
  // written again.
  bool isLocal = operand.front() == '%' || !isSigil(operand.front());
  std::optional<size_t> written = isLocal && line > 0
                                      ? definingLine(output, operand, line - 1)
                                      : std::nullopt;
  std::optional<std::string> use;
  for (const CapturingVariable &holder :
       llvm::reverse(ArrayRef(found->second).take_back(16))) {
    bool isPreferred = llvm::is_contained(preferred, holder.name);
    bool isStale = isLocal && !isPreferred &&
                   (written ? *written > holder.line : holder.block != block);
    bool isOutOfScope = scopedByLabels && holder.block != block &&
                        !holder.name.starts_with("$");
    if (holder.line <= line && !isStale && !isOutOfScope &&
        operandOfName.lookup(holder.name) == operand && (!use || isPreferred))
      use = holder.use;
  }
  return use;
}

} // namespace recheck::edits::mending
