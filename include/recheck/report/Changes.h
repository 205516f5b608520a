// What an update changed, read from the old and the new checks.
#pragma once

#include "recheck/report/Instruction.h"
#include "recheck/report/Record.h"

namespace recheck {

struct TestResult;

/// A summary needs no diffs, and they are the dear part.
enum class Detail { Counts, Diffs };

/// Compares two lists of patterns that differ. Leaves the function, the target
/// and the RUN lines to the caller.
FunctionChange compareChecks(ArrayRef<StringRef> oldPatterns,
                             ArrayRef<StringRef> newPatterns, Dialect dialect,
                             Detail detail);

/// Compares what each RUN line checks, whichever prefixes carry it.
std::vector<FunctionChange> findChanges(const TestResult &result,
                                        Detail detail);

} // namespace recheck
