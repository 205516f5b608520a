// A program that waits just before `main`, and is forked for each command. That
// spares the command the loading of its libraries and their constructors.
#pragma once

#include "recheck/support/Pipeline.h"

#include <memory>
#include <optional>

namespace recheck::inline support {

struct SpawnOptions;

/// Safe to share between threads. The program ends with the object.
class WarmProgram {
public:
  /// The constructors see the name and the environment of `model`. The error
  /// says why a fork could be told from a fresh start. With a `footprint`, the
  /// program runs under its watcher, and so do all forks.
  static Expected<std::unique_ptr<WarmProgram>>
  start(const Process &model, const Footprint *footprint);
  ~WarmProgram();

  /// Whether the program and its libraries are still the files that it loaded.
  bool isCurrent() const;

  /// Gives the id of a child of ours, or nothing if `process` has to be started
  /// in the usual way.
  std::optional<int> fork(const Process &process,
                          const SpawnOptions &options) const;

private:
  struct State;
  explicit WarmProgram(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace recheck::inline support
