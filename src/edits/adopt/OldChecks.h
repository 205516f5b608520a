// Helpers on hand-written checks, shared by the adoption of a whole test and of
// single functions.
#pragma once

#include "Traces.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::edits {

using OldMatchesByCall = std::map<const lit::CheckCall *, OldCheckMatches>;

Expected<OldMatchesByCall> traceAll(ArrayRef<engine::GeneratedRunLine> runs,
                                    const engine::TestWithOutputs &observed);

/// Says which of `checks` fail. It is an error if a `-NOT` does, since the new
/// checks would expect what it forbids; `force` overrules that.
Error reportFailures(ArrayRef<const testfile::Check *> checks,
                     const OldMatchesByCall &traces,
                     const engine::TestWithOutputs &observed, bool force,
                     Diagnostics &notes);

/// A warning that quotes a check which adoption removes or weakens.
Diagnostic lossOf(const testfile::Check &check, bool isKept,
                  const engine::TestWithOutputs &observed);

/// Whether `patterns` spell out each word of `old`. A name such as `%x` or `#0`
/// may have become a variable.
bool spellOut(StringRef patterns, const testfile::Check &old);

/// The code that stays on the line if `check` is removed, which may be empty.
/// Returns nothing if the check is not behind a known comment marker.
std::optional<StringRef> codeBeside(const testfile::Check &check,
                                    const engine::TestWithOutputs &observed);

/// The line on which the source defines each function.
using FunctionLines = llvm::MapVector<StringRef, unsigned>;

/// Marks the body of each of `functions`, and the comments right above it.
std::vector<bool> linesOf(const FunctionLines &functions, ArrayRef<Line> lines);

} // namespace recheck::edits
