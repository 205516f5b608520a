#pragma once

#include "recheck/lit/RunPlan.h"
#include "recheck/testfile/Line.h"

namespace recheck::languages {

/// The triple that the command names, or else the source; empty if neither.
StringRef findTriple(const lit::Command &compiler, ArrayRef<Line> lines);

/// The `target triple` of the IR in `lines`, or nothing.
StringRef findTriple(ArrayRef<Line> lines);

/// The target of a FileCheck call: the triple of the last command in its
/// pipeline that names one, else the source's triple, else the `-march` of
/// `llc`.
std::string targetOf(const lit::CheckCall &call, ArrayRef<Line> lines);

} // namespace recheck::languages
