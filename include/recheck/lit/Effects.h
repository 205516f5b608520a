// What a command may do, judged by its words. In doubt, the answer is yes.
#pragma once

#include "recheck/lit/Shell.h"

namespace recheck::lit {

/// Whether `command` might change a file that lies neither under `%t` nor in
/// the working folder.
bool mayWriteElsewhere(const Command &command);

/// Whether `command` is given the test, and is no compiler that would pass over
/// its comments. With `hasParts`, the files under `%t` count as the test too.
bool mayReadComments(const Command &command, bool hasParts);

} // namespace recheck::lit
