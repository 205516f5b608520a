#pragma once

#include "recheck/lit/Shell.h"
#include "recheck/testfile/Line.h"

namespace recheck::languages {

/// The triple that the command names, or else the source; empty if neither.
StringRef findTriple(const lit::Command &compiler, ArrayRef<Line> lines);

/// The `target triple` of the IR in `lines`, or nothing.
StringRef findTriple(ArrayRef<Line> lines);

} // namespace recheck::languages
