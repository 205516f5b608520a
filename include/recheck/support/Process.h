// Running programs, without a shell. Only the executors include this.
#pragma once

#include "recheck/support/WarmProgram.h"

namespace recheck::inline support {

/// Runs `stages`, each reading the output of the one before, in a process group
/// of their own. Failing to start, a timeout, too much output and an interrupt
/// are errors, and end the group; exit statuses are the caller's to judge.
/// A stage that has a program in `warm` is forked from that.
Expected<PipelineResult> runPipeline(ArrayRef<ProgramToStart> stages,
                                     const ProcessOptions &options = {},
                                     ArrayRef<const WarmProgram *> warm = {});

/// Hands our terminal to `process`, and waits for it however long it takes.
Error runOnTerminal(const ProgramToStart &process);

} // namespace recheck::inline support
