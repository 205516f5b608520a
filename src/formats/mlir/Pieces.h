// Ties what a tool prints for each chunk to the chunks of the source.
#pragma once

#include "recheck/languages/mlir/ParsedSource.h"

namespace recheck::formats::mlir {

using languages::mlir::ParsedMlirSource;

/// What was printed for one chunk, or for several if the tool did not split.
struct OutputOfSplitInputChunk {
  /// The names of the top-level items that were printed, in order.
  std::vector<std::string> names;

  // `locatePieces` fills in the fields below.
  size_t firstChunk = 0;
  size_t lastChunk = 0;
  /// The name of the unit for each of `names`, different from all others.
  std::vector<std::string> units;
};

/// Finds the chunks of the source that each piece of output comes from, and
/// names its units. A chunk that fails may print nothing at all, so unless the
/// counts agree, the symbols show where a piece belongs.
void locatePieces(llvm::MutableArrayRef<OutputOfSplitInputChunk> pieces,
                  const ParsedMlirSource &source);

} // namespace recheck::formats::mlir
