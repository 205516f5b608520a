#pragma once

#include "recheck/lit/Shell.h"

namespace recheck::exec {

/// Whether `command` might change a file that lies neither under `%t` nor in
/// the working folder. If in doubt, it might.
bool mayWriteElsewhere(const lit::Command &command);

} // namespace recheck::exec
