// What adopting a whole test, and adopting one function, ask about old checks.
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

/// A warning that quotes a check, which goes or says less than it did.
Diagnostic lossOf(const testfile::Check &check, bool isKept,
                  const engine::TestWithOutputs &observed);

/// Whether `patterns` spell out each word of `old`. A name such as `%x` or `#0`
/// may have become a variable.
bool spellOut(StringRef patterns, const testfile::Check &old);

/// The code that stays on the line if `check` goes, which may be none. Nothing
/// if the check does not stand in a comment that we know.
std::optional<StringRef> codeBeside(const testfile::Check &check,
                                    const engine::TestWithOutputs &observed);

/// The line on which the source defines each function.
using FunctionLines = llvm::MapVector<StringRef, unsigned>;

/// Marks the body of each of `functions`, and the comments right above it.
std::vector<bool> linesOf(const FunctionLines &functions, ArrayRef<Line> lines);

} // namespace recheck::edits
