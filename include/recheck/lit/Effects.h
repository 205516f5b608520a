// Judges from its words alone whether a command of a RUN line may change files.
// In doubt, the answer is that it may.
#pragma once

#include "recheck/lit/Shell.h"

namespace recheck::lit {

/// Whether `command` might change a file that lies neither under `%t` nor in
/// the working folder.
bool mayWriteElsewhere(const Command &command);

} // namespace recheck::lit
