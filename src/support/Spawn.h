// Starts one process with `posix_spawn`, as opposed to forking a tool that is
// already loaded.
#pragma once

#include "recheck/support/Pipeline.h"

#include <sys/types.h>

namespace recheck::inline support {

/// The descriptors, working folder and process group of a new process.
struct SpawnOptions {
  /// Our descriptors that become the child's 0, 1, 2 and so on.
  ArrayRef<int> descriptors;
  /// The child's working folder; empty for our own.
  StringRef folder;
  pid_t group = 0;
  /// Close all other descriptors in the child. Otherwise it inherits those that
  /// we were started with.
  bool closesOthers = false;
  /// If set, the files that the process uses are recorded here.
  FileDependencies *dependencies = nullptr;
};

/// Our environment with `changes` applied, as an `envp` array that ends in a
/// null. It points into `environ` and `changes`.
std::vector<char *> environmentWith(ArrayRef<std::string> changes);

/// Our descriptors that have at least the number `first`.
std::vector<int> openDescriptorsFrom(int first);

int flagsToOpen(const Redirect &redirect);

Expected<pid_t> spawn(const ProgramToStart &process,
                      const SpawnOptions &options);

} // namespace recheck::inline support
