// The RUN lines of one text, planned and ready to run.
#pragma once

#include "recheck/engine/Workbench.h"
#include "recheck/exec/Runner.h"
#include "recheck/testfile/Ownership.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::engine {

/// What a test's header adds to the meaning of its RUN lines.
struct ToolOptions {
  /// A further name for the compiler `role`.
  StringRef tool;
  StringRef role;
  /// More words for each call of a frontend.
  StringRef frontendArguments;
  /// The scripts read only the prefixes of a FileCheck call.
  bool skipsUnknownOptions = false;
};

/// Gives each command its role. Starts no process, unless a `%if` asks what the
/// compiler can do.
Expected<lit::Plan> planTest(const Test &test, const Workbench &bench,
                             const ToolOptions &options = {});

/// Why lit would certainly not run the test here; empty if it may.
std::string reasonToSkip(const Test &test, const Workbench &bench);

/// For `testfile::assignOwners`: one for each call that reads the test, and
/// none that knows an output format.
std::vector<testfile::CheckReader> readersOf(const lit::Plan &plan);

/// The test as a document, without regard to any output format.
Document readDocument(const testfile::TestFile &file, const lit::Plan &plan);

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

/// An error that says that the test is left alone, and is no failure.
Diagnostic skip(StringRef reason);

/// For a command that failed: why that is not the test's fault, as when the
/// compiler lacks its target. Empty if it is. Asking the compiler costs a
/// process, which is why this waits for a failure.
std::string excuseFor(const Diagnostic &failure, const Test &test,
                      const lit::Plan &plan, const Workbench &bench);

} // namespace recheck::engine
