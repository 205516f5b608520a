// The `expected-error @+1` comments of `-verify-diagnostics`, which count
// lines.
#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::languages::mlir {

/// For each line: the nearest line, at or above it, that checks can go above
/// without parting an `expected-*` comment from its target.
std::vector<size_t> findSafePlaces(ArrayRef<Line> lines);

/// Whether each `expected-*` comment still points at the same line after an
/// edit. Each line of `after` carries the number that it had in `before`.
bool keepsExpectations(ArrayRef<Line> before, ArrayRef<Line> after);

} // namespace recheck::languages::mlir
