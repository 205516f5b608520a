#include "recheck/report/Progress.h"

#include "recheck/support/Format.h"

namespace recheck::report {
namespace {

using namespace std::chrono_literals;

constexpr auto barInterval = 500ms;
constexpr auto lineInterval = 15s;
constexpr size_t barWidth = 24;

std::string spellDuration(uint64_t seconds) {
  if (seconds < 100)
    return fmt::format("{} s", seconds);
  return fmt::format("{} min", (seconds + 30) / 60);
}

} // namespace

std::string formatProgress(const ProgressState &state,
                           std::chrono::seconds elapsed, unsigned width) {
  // Estimate the time left from the tests' expected durations and not their
  // number, since the slow tests run first.
  double share = static_cast<double>(state.doneWeight) /
                 static_cast<double>(std::max<uint64_t>(state.totalWeight, 1));
  std::string line =
      fmt::format("{}/{} tests, {} changed, {} failed", state.done, state.total,
                  state.changed, state.failed);
  if (share >= 0.01) {
    auto left = static_cast<uint64_t>(elapsed.count() * (1 - share) / share);
    line += fmt::format(", about {} left", spellDuration(left + 1));
  }
  return width == 0 ? line : formatBar(share, line, width);
}

std::string formatBar(double share, StringRef text, unsigned width) {
  std::string bar = fmt::format(
      "[{:.<{}}] {}", std::string(static_cast<size_t>(share * barWidth), '#'),
      barWidth, text);
  return bar.size() <= width ? bar : text.take_front(width).str();
}

ProgressDisplay::ProgressDisplay(Console &console, size_t total,
                                 uint64_t totalWeight)
    : console(console), state{total, totalWeight},
      ticker([this] { showUntilClosed(); }) {}

ProgressDisplay::~ProgressDisplay() {
  {
    std::scoped_lock lock(mutex);
    closing = true;
  }
  wake.notify_one();
  ticker.join();
  console.setStatus("");
}

void ProgressDisplay::advance(uint64_t weight, bool changed, bool failed) {
  std::scoped_lock lock(mutex);
  ++state.done;
  state.doneWeight += weight;
  state.changed += changed;
  state.failed += failed;
}

void ProgressDisplay::showUntilClosed() {
  auto start = std::chrono::steady_clock::now();
  bool hasBar = console.statusWidth() != 0;
  std::unique_lock lock(mutex);
  while (!wake.wait_for(lock, hasBar ? barInterval : lineInterval,
                        [&] { return closing; })) {
    auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(
        std::chrono::steady_clock::now() - start);
    std::string line = formatProgress(state, elapsed, console.statusWidth());
    if (hasBar)
      console.setStatus(line);
    else
      console.say(line + "\n");
  }
}

} // namespace recheck::report
