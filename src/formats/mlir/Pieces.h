// Finds which `// -----` chunk of a `-split-input-file` test each part of the
// output comes from.
#pragma once

#include "recheck/languages/mlir/ParsedSource.h"

namespace recheck::formats::mlir {

using languages::mlir::ParsedMlirSource;

/// The output for one `// -----` chunk, or for several if the tool did not
/// split its input.
struct OutputOfSplitInputChunk {
  /// The names of the top-level items that were printed, in order.
  std::vector<std::string> names;

  // `locatePieces` fills in the fields below.
  size_t firstChunk = 0;
  size_t lastChunk = 0;
  /// For each of `names`, the name that its checks are filed under. That is
  /// unique in the test, even if a symbol repeats.
  std::vector<std::string> units;
};

/// Finds the `// -----` chunks that each of `pieces` was printed for, and fills
/// in its `units`. A chunk that fails may print nothing, so if there are not as
/// many pieces as chunks, they are matched by the symbols that they define.
void locatePieces(llvm::MutableArrayRef<OutputOfSplitInputChunk> pieces,
                  const ParsedMlirSource &source);

} // namespace recheck::formats::mlir
