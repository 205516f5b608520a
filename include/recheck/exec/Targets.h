// The targets that commands name, and that their compilers may lack.
#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/lit/Shell.h"

namespace recheck::exec {

/// The architecture that an option of `command` names, such as `-mtriple` or
/// `-arch`. Empty if none does.
StringRef namedArchitecture(const lit::Command &command);

/// Whether `command` needs its target's backend. False for a frontend that only
/// emits IR or checks syntax, which it can do for a target that it has no
/// backend for.
bool needsBackend(const lit::Command &command);

/// Whether LLVM can have a backend for `architecture`. False for an
/// architecture such as `spir`, which no build has a target for.
bool canHaveTarget(StringRef architecture);

/// Whether a compiler's `messages` say that it could not set up a target.
bool complainsOfTarget(StringRef messages);

/// Whether `message` is the error with which a tool gives up because it lacks a
/// target.
bool stopsForTarget(StringRef message);

} // namespace recheck::exec
