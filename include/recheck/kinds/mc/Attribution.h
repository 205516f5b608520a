// Which statement each piece of a RUN line's output comes from.
//
// The script starts llvm-mc once for each line, which is slow and loses macros
// and symbols. We read the real output, where counting usually proves the
// answer. Failing that, a copy of the test runs with a marker between any two
// statements. A process for each line is the last resort.
#pragma once

#include "recheck/kinds/Kind.h"
#include "recheck/kinds/mc/Listing.h"

namespace recheck::mc {

/// One response for each statement, with only what FileCheck gets to see.
Expected<Responses> attribute(const Run &run, ArrayRef<Statement> statements,
                              const Context &context);

} // namespace recheck::mc
