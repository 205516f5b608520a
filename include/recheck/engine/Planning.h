// Works out which commands and FileCheck calls lit would run for a test, or why
// it would skip the test.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/exec/Runner.h"
#include "recheck/lit/RunPlan.h"
#include "recheck/testfile/Ownership.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::engine {

/// Options that change how a test's RUN lines are read. They come from the
/// test's header or from the edit that runs the test.
struct RunLineReadingOptions {
  /// The value of `--tool`, a program that is to count as the compiler `role`.
  StringRef tool;
  StringRef role;
  /// The value of `--clang-args`, which each call of clang gets.
  StringRef frontendArguments;
  /// Do not reject an option that FileCheck lacks, since LLVM's scripts read
  /// only the prefixes.
  bool skipsUnknownOptions = false;
};

/// Turns the RUN lines into commands, and notes which compiler each one is.
/// Starts no process, unless a `%if` asks what the compiler can do.
Expected<lit::RunPlan> planTest(const TestVersion &test,
                                const TestEnvironment &env,
                                const RunLineReadingOptions &options = {});

/// Starts to run the test: in recheck's built-in shell if that supports all its
/// RUN lines, and else with lit.
Expected<std::shared_ptr<exec::Runner>>
runTest(const TestVersion &test, lit::RunPlan plan, const TestEnvironment &env);
Expected<std::shared_ptr<exec::Runner>> runTest(const TestVersion &test,
                                                const TestEnvironment &env);

/// Whether the test lies in a suite, and lit passes it when run without
/// recheck's shortcuts.
bool passesRealLit(const TestVersion &test, const TestEnvironment &env);

/// Why lit would not run the test here; empty if it would.
std::string reasonToSkip(const TestVersion &test, const TestEnvironment &env);

/// Makes the error that reports a test as skipped, for `reason`. It does not
/// count as a failure.
Diagnostic skip(StringRef reason);

/// Explains why a failed command is not the test's fault, as when the compiler
/// lacks the target. Empty if the test is at fault. Asking the compiler for its
/// targets costs a process, so this is done only after a failure.
std::string excuseFor(const Diagnostic &failure, const TestVersion &test,
                      const lit::RunPlan &plan, const TestEnvironment &env);

} // namespace recheck::engine
