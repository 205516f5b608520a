// The library prints some faults straight to standard error, and on one it
// exits. These scans find them first.
#pragma once

#include "recheck/verify/FileCheck.h"

#include <optional>

namespace recheck {

/// A malformed or undefined variable, if there is one.
std::optional<CheckFailure> preflight(const lit::FileCheckCall &call,
                                      StringRef checks);

/// Whether FileCheck would find a directive with `prefix` anywhere in `text`.
bool hasDirective(StringRef text, StringRef prefix);

} // namespace recheck
