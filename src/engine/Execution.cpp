#include "recheck/engine/Execution.h"

#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

namespace recheck::engine {

std::string commandsOf(const lit::CheckCall &call, const lit::Plan &plan) {
  std::string commands = call.check.inputFile + call.temporaryAlias;
  for (size_t step :
       llvm::concat<const size_t>(call.prerequisites, ArrayRef(call.step))) {
    ArrayRef<lit::Command> stages = plan.steps[step].pipeline.commands;
    commands += "\n" + describe(stages);
    for (const lit::Command &stage : stages)
      commands += "\n" + llvm::join(stage.environment, "\n");
  }
  return commands;
}

Expected<std::shared_ptr<Execution>>
Execution::start(const Test &test, lit::Plan plan, const Workbench &bench) {
  auto execution = std::make_shared<Execution>();
  execution->planned = std::move(plan);
  exec::RunnerOptions options{.path = absolutePath(test.path),
                              .variant = test.variant,
                              .timeout = bench.timeout,
                              .needsTargets = !bench.asScript,
                              .shell = bench.settings.shell};
  if (!test.isOnDisk)
    options.standIn = test.text;
  if (Error error = exec::Runner::create(execution->planned, std::move(options),
                                         *bench.settings.toolchain,
                                         bench.executor, bench.pool)
                        .moveInto(execution->shell))
    return error;
  return execution;
}

std::vector<const exec::Output *>
Execution::run(ArrayRef<const lit::CheckCall *> calls) {
  std::vector<const exec::Output *> results = shell->run(calls);
  for (auto [call, output] : llvm::zip(calls, results))
    finished.emplace_back(call, output);
  return results;
}

} // namespace recheck::engine
