// Tests whose body is printed by a script that they carry, as a `split-file`
// part called `gen`.
#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/support/Files.h"

namespace recheck {

/// A folder with `gen` and the parts above it.
Expected<ScratchFolder> unpackGenerator(StringRef test,
                                        exec::Toolchain &toolchain,
                                        exec::Executor &executor);

/// `test` with what `gen` prints in place of the old body. What `gen` says on
/// its standard error goes to `log`, whether it fails or not.
Expected<std::string> regenerateBody(StringRef test, exec::Toolchain &toolchain,
                                     exec::Executor &executor,
                                     llvm::raw_ostream &log);

} // namespace recheck
