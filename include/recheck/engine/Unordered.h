// Output in which some lines come in another order on each run, as when a tool
// walks a hash table.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/exec/Runner.h"

namespace recheck::engine {

struct OutputWithUnorderedLines {
  /// The output, with each stretch of unordered lines sorted.
  std::string text;
  /// For each line of `text`, whether it lies in a stretch of unordered lines.
  /// Empty if the order does not vary, or if more than the order does.
  std::vector<bool> isUnordered;
};

/// Compares the outputs of several runs of one command, to find lines whose
/// order varies. Gives the first output, with those lines sorted.
OutputWithUnorderedLines compareOrder(ArrayRef<std::string> outputs);

/// How many more times a test runs to find lines whose order varies. Two lines
/// that swap half the time then go unnoticed once in 2,048 times.
inline constexpr size_t runsToFindUnordered = 11;

/// Runs the test `furtherRuns` more times, and compares what each of `calls`
/// reads. The calls must belong to the plan of `runner`, and must have run.
Expected<std::vector<OutputWithUnorderedLines>>
findUnorderedOutput(const TestVersion &test, const exec::Runner &runner,
                    ArrayRef<const lit::CheckCall *> calls, size_t furtherRuns,
                    const TestEnvironment &env);

} // namespace recheck::engine
