#include "recheck/lit/Order.h"

namespace recheck::lit {
namespace {

bool usesTemporary(const Plan &plan) {
  return llvm::any_of(plan.steps, [](const Step &step) {
    return StringRef(describe(step.pipeline.commands)).contains("%t");
  });
}

void waitForEarlierSteps(CheckCall &call, const Plan &plan) {
  if (call.hypothetical)
    return;
  call.prerequisites.clear();
  for (size_t index = 0; index < call.step; ++index)
    if (!plan.steps[index].hypothetical)
      call.prerequisites.push_back(index);
}

} // namespace

void keepOrder(CheckCall &call, const Plan &plan) {
  if (usesTemporary(plan))
    waitForEarlierSteps(call, plan);
}

void keepOrder(Plan &plan) {
  if (usesTemporary(plan))
    for (CheckCall &call : plan.calls)
      waitForEarlierSteps(call, plan);
}

} // namespace recheck::lit
