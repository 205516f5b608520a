// Output in which some lines come in another order on each run, as when a tool
// walks a hash table.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/exec/Runner.h"

namespace recheck::engine {

struct OutputWithUnorderedLines {
  /// The output, with each stretch of unordered lines sorted.
  std::string text;
  /// For each of its lines, whether it lies in such a stretch. Empty if the
  /// order does not vary, or if more than the order does.
  std::vector<bool> isUnordered;
};

/// Compares outputs that should be the same. The first one is given back.
OutputWithUnorderedLines compareOrder(ArrayRef<std::string> outputs);

/// In so many runs, two lines that swap half the time go unnoticed once in
/// 2,048 times.
inline constexpr size_t runsToFindUnordered = 11;

/// Runs the test `furtherRuns` more times, and compares what each of `calls`
/// reads. Those belong to the plan of `runner`, and have run.
Expected<std::vector<OutputWithUnorderedLines>>
findUnorderedOutput(const TestVersion &test, const exec::Runner &runner,
                    ArrayRef<const lit::CheckCall *> calls, size_t furtherRuns,
                    const TestEnvironment &env);

} // namespace recheck::engine
