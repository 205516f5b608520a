#pragma once

#include "recheck/report/Console.h"

#include <chrono>
#include <condition_variable>
#include <thread>

namespace recheck::report {

struct ProgressState {
  size_t total = 0;
  uint64_t totalWeight = 0;
  size_t done = 0;
  uint64_t doneWeight = 0;
  size_t changed = 0;
  size_t failed = 0;
};

/// A bar that is filled to `share`, and `text`; only the text if `width`
/// columns are too few.
std::string formatBar(double share, StringRef text, unsigned width);

/// A bar and counts that fit in `width` columns; for 0, the counts alone.
std::string formatProgress(const ProgressState &state,
                           std::chrono::seconds elapsed, unsigned width);

/// While this object lives, it shows a progress bar on a terminal, and
/// elsewhere a line now and then. A quick run shows nothing.
class Progress {
public:
  Progress(Console &console, size_t total, uint64_t totalWeight);
  ~Progress();

  void advance(uint64_t weight, bool changed, bool failed);

private:
  void showUntilClosed();

  Console &console;
  std::mutex mutex;
  std::condition_variable wake;
  ProgressState state;
  bool closing = false;
  std::thread ticker;
};

} // namespace recheck::report
