#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// Each is defined in its kind's folder.
const Kind &irKind();
const Kind &asmKind();
const Kind &mirKind();
const Kind &clangKind();
const Kind &analysisKind();
const Kind &mcKind();
const Kind &mcaKind();
const Kind &valueTrackingKind();

const Kind &kindFor(KindId id);

/// The kind of `output`, which came from `compiler` acting as `tool`: `opt`,
/// `llc`, `clang`, `llvm-mc` or `llvm-mca`.
KindId inferKind(StringRef tool, const lit::Command &compiler,
                 StringRef output);

} // namespace recheck
