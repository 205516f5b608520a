// Which statement each piece of a RUN line's output comes from.
//
// The script starts llvm-mc once for each line, which is slow and loses macros
// and symbols. We read the real output, where counting usually proves the
// answer. Failing that, a copy of the test runs with a marker between any two
// statements. A process for each line is the last resort.
#pragma once

#include "Listing.h"
#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::mc {

/// Finds what llvm-mc printed for each of `statements`, keeping only what
/// FileCheck gets to see.
Expected<StatementOutputs>
attribute(const GeneratedRunLine &run,
          ArrayRef<languages::AsmStatement> statements,
          const SourceWithChecks &context, exec::Runner &runner);

} // namespace recheck::formats::mc
