// The kinds of test that come with recheck.
#pragma once

#include "recheck/kinds/TestKind.h"

namespace recheck::kinds {

/// A kind of test for each of LLVM's `update_*_test_checks.py`.
std::vector<TestKind> llvmScripts();

// MLIR that is checked as MLIR. LLVM has no update script for it.

TestKind mlir();
/// MLIR that is translated to LLVM IR.
TestKind translation();

/// A source in another language, whose RUN lines print IR, assembly or MLIR.
TestKind otherSource();

/// The fallback kind of test: any other output, checked as plain text.
TestKind text();

} // namespace recheck::kinds
