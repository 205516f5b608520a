// From a test's text to the plan of its commands. Nothing is run.

#include "Fuzz.h"
#include "recheck/lit/Conditions.h"
#include "recheck/lit/RunPlan.h"

namespace recheck {

Error fuzz(StringRef input) {
  auto directives = lit::parseDirectives(input);
  if (!directives)
    return directives.takeError();
  auto holds = [](StringRef condition) {
    return lit::evaluateCondition(condition, [](StringRef feature) {
             return lit::ConditionValue(feature.size() % 2 == 0);
           }) == true;
  };
  for (const lit::Directive &directive : *directives)
    holds(directive.text);

  Expected<lit::RunPlan> plan = lit::planRuns(*directives, {}, holds);
  if (!plan)
    return plan.takeError();
  for (const lit::CheckCall &run : plan->calls) {
    require(run.step < plan->steps.size(), "a run has its step");
    require(!run.check.prefixes.empty(), "a run has a prefix");
    require(
        llvm::is_sorted(run.earlierSteps) &&
            (run.earlierSteps.empty() || run.earlierSteps.back() < run.step),
        "the earlier steps come first, in order");
    require(lit::describe(run.producers).empty() == run.producers.empty(),
            "every command can be shown");
    for (const lit::Command &command : run.producers)
      for (StringRef word : command.words)
        require(word.contains(lit::findUnknownSubstitution(word)),
                "an unknown substitution is part of its word");
  }
  return Error::success();
}

} // namespace recheck
