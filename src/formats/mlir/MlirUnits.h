#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::mlir {

/// Splits a RUN line's MLIR output into functions and other top-level
/// operations, each with its finished checks from `writeChecks`. `path` is
/// where the RUN line read the test.
Expected<OutputUnits> findUnits(const GeneratedRunLine &run,
                                const SourceWithChecks &context,
                                StringRef path);

} // namespace recheck::formats::mlir
