#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::formats::mlir {

/// A placeholder character in MLIR output, which becomes `{{.*}}` when the line
/// is turned into a check.
inline constexpr char wildcard = '\1';

/// `output` with a wildcard for each source location that points into the test
/// at `path`, such as `"/src/a.mlir":12:3`. Locations that are written in the
/// test's own text stay.
std::string hideLocations(StringRef output, StringRef path);

} // namespace recheck::formats::mlir
