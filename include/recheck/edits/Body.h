// Tests whose body is printed by a script that they carry, as a `split-file`
// part called `gen`.
#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::edits {

/// Puts what `gen` prints in place of the old body. What `gen` says on its
/// standard error goes to `log`, whether it fails or not.
Expected<Proposal> regenerateBody(const Test &test, const Workbench &bench,
                                  llvm::raw_ostream &log);

/// Opens the user's shell in a folder with `gen` and the parts above it, and
/// leaves the test alone, with `Code::NotATest`.
Expected<Proposal> openShellAmongParts(const Test &test, const Workbench &bench,
                                       llvm::raw_ostream &log);

} // namespace recheck::edits
