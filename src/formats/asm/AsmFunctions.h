// Finds the functions in a compiler's assembly.
#pragma once

#include "Targets.h"

#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace recheck::formats {

struct AsmFunction {
  std::string name;
  /// The text to match at its start, such as `f:`.
  std::string label;
  StringRef body;
  /// Only the generic dialect found it.
  bool missedByScript = false;
};

using AsmFunctions = std::vector<AsmFunction>;

/// `defined` holds the names that the test defines, which tell functions from
/// data where the output has no comments.
AsmFunctions findAsmFunctions(StringRef output, const Dialect &dialect,
                              const testfile::Quirks &quirks,
                              const llvm::StringSet<> &defined);

/// Output without labels.
AsmFunctions findPtxFunctions(StringRef output);
AsmFunctions findSpirVFunctions(StringRef output);
AsmFunctions findSelectionDags(StringRef output);

} // namespace recheck::formats
