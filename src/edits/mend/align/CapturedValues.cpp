#include "Align.h"

namespace recheck::edits::mending {

CapturedValues::CapturedValues(const OutputBetweenLabels &block,
                               ArrayRef<CheckWithOutputMatch> steps)
    : block(block) {
  for (const CheckWithOutputMatch &step : steps)
    if (step.match)
      for (const VariableBinding &binding : step.match->bindings)
        values.try_emplace(binding.variable, binding.value);
}

std::optional<StringRef> CapturedValues::valueOf(unsigned variable) const {
  auto found = values.find(variable);
  return found != values.end() ? found->second : block.lookup(variable);
}

CheckWithVariableValues
CapturedValues::queryFor(const CheckWithOutputMatch &step) const {
  auto lookup = [&](unsigned variable) -> std::optional<StringRef> {
    if (step.match &&
        llvm::any_of(step.match->bindings, [&](const VariableBinding &own) {
          return own.variable == variable;
        }))
      return std::nullopt;
    return valueOf(variable);
  };
  return {block.checkList, block.output, *step.check, lookup};
}

} // namespace recheck::edits::mending
