// The library prints some faults straight to standard error, and on one it
// exits. These scans find them first.
#pragma once

#include "recheck/filecheck/Match.h"

#include <optional>

namespace recheck::filecheck {

/// A malformed or undefined variable, if there is one.
std::optional<Failure> preflight(const Call &call, StringRef checks);

} // namespace recheck::filecheck
