#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::formats::mlir {

/// Stands for any text, in what is yet to become a pattern.
inline constexpr char wildcard = '\1';

/// `output` with a wildcard for each place in the test at `path`, such as
/// `"/src/a.mlir":12:3`. Locations that the test spells out stay.
std::string hideLocations(StringRef output, StringRef path);

} // namespace recheck::formats::mlir
