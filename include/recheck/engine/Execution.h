// The RUN lines of one text, planned and ready to run.
#pragma once

#include "recheck/engine/Planning.h"
#include "recheck/exec/Runner.h"

namespace recheck::engine {

/// The same for two calls, even of two plans, if they run the same commands.
std::string commandsOf(const lit::CheckCall &call, const lit::Plan &plan);

class Execution {
public:
  static Expected<std::shared_ptr<Execution>>
  start(const Test &test, lit::Plan plan, const Workbench &bench);

  /// Runs those of `calls` that have not run yet. They belong to the plan.
  std::vector<const exec::Output *> run(ArrayRef<const lit::CheckCall *> calls);

  /// Each call that has run, with its output.
  ArrayRef<std::pair<const lit::CheckCall *, const exec::Output *>>
  outputs() const {
    return finished;
  }

  const lit::Plan &plan() const { return planned; }
  exec::Runner &runner() const { return *shell; }

private:
  lit::Plan planned;
  std::unique_ptr<exec::Runner> shell;
  std::vector<std::pair<const lit::CheckCall *, const exec::Output *>> finished;
};

} // namespace recheck::engine
