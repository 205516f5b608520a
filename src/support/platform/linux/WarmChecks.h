// What makes a program unfit to be forked in place of a fresh start.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Pipeline.h"

#include <sys/types.h>

namespace recheck::inline support {

/// Checks that our library can be preloaded into a program, going by its file
/// and environment, before it is started.
Error checkCanPreload(const ProgramToStart &process);

/// Checks that a process that waits before `main` is safe to fork. Gives the
/// files that it has loaded.
Expected<std::vector<std::string>> checkCanFork(pid_t waiting);

/// The error that says why a program cannot be kept warm.
inline Error because(StringRef reason) {
  return makeError(ErrorCode::Unsupported, unplaced, "{}", reason);
}

} // namespace recheck::inline support
