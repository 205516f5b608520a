#pragma once

#include "recheck/lit/RunPlan.h"
#include "recheck/testfile/Line.h"

namespace recheck::languages {

/// The triple that the command names, or else the source; empty if neither.
StringRef findTriple(const lit::Command &compiler, ArrayRef<Line> lines);

/// The `target triple` of the IR in `lines`, or nothing.
StringRef findTriple(ArrayRef<Line> lines);

/// The triple of the last stage that names one, else that of the source, else
/// the `-march` of `llc`.
std::string targetOf(const lit::CheckCall &call, ArrayRef<Line> lines);

} // namespace recheck::languages
