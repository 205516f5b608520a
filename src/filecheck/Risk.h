#pragma once

#include "Preflight.h"

namespace recheck::filecheck {

/// Whether a match must run in a child process. False if FileCheck's library
/// will finish soon and print nothing. Most matches are such, and are spared
/// the cost of a process.
bool needsIsolation(const CallOptions &call,
                    ArrayRef<DirectiveWithLineNumber> directives,
                    StringRef input);

} // namespace recheck::filecheck
