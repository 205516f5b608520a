#include "recheck/update/Skipping.h"

#include "recheck/exec/Features.h"
#include "recheck/kinds/common/IrSource.h"

namespace recheck {

std::string reasonToSkipFailure(const Diagnostic &failure, StringRef test,
                                ArrayRef<lit::Directive> directives,
                                const lit::Plan &plan,
                                const Settings &settings) {
  if (failure.code != Code::ToolFailed)
    return "";
  if (std::string reason =
          exec::Features(settings.features, *settings.toolchain)
              .reasonForFailure(directives);
      !reason.empty())
    return reason;
  Lines lines = TestFile(test).rawLines();
  for (const lit::Step &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      if (StringRef triple = findTriple(command, lines);
          step.line == failure.place.line &&
          settings.toolchain->lacksTargetOf(triple))
        return "the compiler lacks the target " + triple.split('-').first.str();
  return "";
}

Error findHiddenLackOfTarget(ArrayRef<Run> runs) {
  auto complains = [](StringRef said) {
    return said.split('\n').first.contains("error: unable to get target for");
  };
  for (const Run &run : runs)
    if (run.compiler->expect == lit::Command::Expect::Failure &&
        (complains(run.output->text) || complains(run.output->errors)))
      return makeError(Code::ToolFailed, run.line(),
                       "'{}' exited with status 1, for want of a target",
                       run.compiler->name());
  return Error::success();
}

} // namespace recheck
