// Classifies the programs that RUN lines start. The class decides whether a
// quicker way to run a test is safe, such as recheck's built-in shell, a fork
// of an already loaded tool, or the cache.
#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/lit/RunPlan.h"

namespace recheck::exec {

enum class ProgramKind {
  /// The program is built on LLVM, as opt, clang and a downstream `my-opt` are.
  LlvmTool,
  /// A system utility that turns its input into output, such as `grep`.
  Filter,
  /// A system utility that touches only the files which it is given, such as
  /// `cp`.
  FileUtility,
  /// Any other program. It may read any file, start a server, or call
  /// FileCheck.
  Unknown,
};

ProgramKind kindOf(const lit::Command &command, Toolchain &toolchain);

/// Whether a RUN line that lit would run starts an unknown program.
bool hasUnknownProgram(const lit::RunPlan &plan, Toolchain &toolchain);

/// Whether a RUN line starts a tool that is built on MLIR.
bool hasMlirTool(const lit::RunPlan &plan, Toolchain &toolchain);

} // namespace recheck::exec
