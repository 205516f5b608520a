// What an update changed, read from the old and the new checks.
#pragma once

#include "Instruction.h"
#include "recheck/engine/Proposal.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// A summary needs no diffs, and they are the dear part.
enum class Detail { Counts, Diffs };

/// Compares two lists of patterns that differ. Leaves the function, the target
/// and the RUN lines to the caller.
FunctionChange compareChecks(ArrayRef<StringRef> oldPatterns,
                             ArrayRef<StringRef> newPatterns,
                             InstructionSyntax syntax, Detail detail);

/// Each function gets one entry for all RUN lines that see the same change.
std::vector<FunctionChange> classifyChanges(ArrayRef<engine::Change> changes,
                                            Detail detail);

} // namespace recheck::report
