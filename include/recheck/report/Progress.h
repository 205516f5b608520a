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

/// Formats a progress bar that is filled to `share`, followed by `text`. Gives
/// only the text if `width` columns are too few.
std::string formatBar(double share, StringRef text, unsigned width);

/// Formats a progress bar and the counts of tests to fit in `width` columns. If
/// `width` is 0, gives the counts alone.
std::string formatProgress(const ProgressState &state,
                           std::chrono::seconds elapsed, unsigned width);

/// While this object lives, it shows a progress bar on a terminal, and
/// elsewhere a line now and then. A quick run shows nothing.
class ProgressDisplay {
public:
  ProgressDisplay(Console &console, size_t total, uint64_t totalWeight);
  ~ProgressDisplay();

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
