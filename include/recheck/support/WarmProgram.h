// A program that waits just before `main`, and is forked for each command. That
// spares the command the loading of its libraries and their constructors.
#pragma once

#include "recheck/support/Pipeline.h"

#include <memory>
#include <optional>

namespace recheck::inline support {

struct SpawnOptions;

/// A program, such as `llc`, that is loaded once, stopped before `main`, and
/// forked for each command. Safe to share between threads. The program ends
/// with this object.
class WarmProgram {
public:
  /// Starts the program with the name and the environment of `model`, which its
  /// static constructors see. An error says why a fork of it would differ from
  /// a fresh start. If `dependencies` is set, the files of the program and of
  /// all its forks are watched.
  static Expected<std::unique_ptr<WarmProgram>>
  start(const ProgramToStart &model, const FileDependencies *dependencies);
  ~WarmProgram();

  /// Whether the program and its libraries are still the files that it loaded.
  bool isCurrent() const;

  /// Forks the program for `process`, and gives the id of the new child. Gives
  /// nothing if `process` has to be started in the usual way.
  std::optional<int> fork(const ProgramToStart &process,
                          const SpawnOptions &options) const;

private:
  struct State;
  explicit WarmProgram(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace recheck::inline support
