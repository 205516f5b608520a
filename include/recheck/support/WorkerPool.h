#pragma once

#include "recheck/support/LLVM.h"

#include <memory>

namespace recheck::inline support {

/// Runs at most `jobs` tasks at a time, in loops that may nest. Workers serve
/// the oldest loop first, so they share one task's inner loop only when there
/// is no other task left to start.
class WorkerPool {
public:
  explicit WorkerPool(unsigned jobs);
  ~WorkerPool();

  /// Starts `task(0)` to `task(count - 1)` in that order, and waits for them.
  void forEach(size_t count, function_ref<void(size_t)> task);

  /// Like `forEach`, but returns the failure with the lowest index.
  Error tryEach(size_t count, function_ref<Error(size_t)> task);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace recheck::inline support
