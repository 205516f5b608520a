// Starting one process, in the usual way.
#pragma once

#include "recheck/support/Pipeline.h"

#include <sys/types.h>

namespace recheck::inline support {

/// Where a process starts.
struct SpawnOptions {
  /// What its descriptors are to be, from 0 on.
  ArrayRef<int> descriptors;
  /// Empty for our own working folder.
  StringRef folder;
  pid_t group = 0;
  /// Otherwise it inherits those that we were started with.
  bool closesOthers = false;
  /// If set, the process starts under its watcher.
  FileDependencies *dependencies = nullptr;
};

/// Ours, with `changes`. It ends in a null, and points into both.
std::vector<char *> environmentWith(ArrayRef<std::string> changes);

/// Our descriptors that have at least the number `first`.
std::vector<int> openDescriptorsFrom(int first);

int flagsToOpen(const Redirect &redirect);

Expected<pid_t> spawn(const ProgramToStart &process,
                      const SpawnOptions &options);

} // namespace recheck::inline support
