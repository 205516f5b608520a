// What a command may do, judged by its words. In doubt, the answer is yes.
#pragma once

#include "recheck/lit/Shell.h"

namespace recheck::lit {

/// Whether `command` might change a file that lies neither under `%t` nor in
/// the working folder.
bool mayWriteElsewhere(const Command &command);

} // namespace recheck::lit
