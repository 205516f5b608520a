#pragma once

#include "Preflight.h"

namespace recheck::filecheck {

/// False if the library will soon be done with this match, and will print
/// nothing. Most matches are such, and are spared the cost of a process.
bool needsIsolation(const CallOptions &call,
                    ArrayRef<NumberedDirective> directives, StringRef input);

} // namespace recheck::filecheck
