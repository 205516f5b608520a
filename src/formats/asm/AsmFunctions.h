// Finds the functions in a compiler's assembly.
#pragma once

#include "Targets.h"

#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace recheck::formats {

inline constexpr StringLiteral beginComment = "-- Begin function ";

struct AsmFunction {
  std::string name;
  /// The text to match at its start, such as `f:`.
  std::string label;
  StringRef body;
  /// Only the generic dialect found it.
  bool missedByScript = false;
  /// Follows the label, and is not escaped.
  std::string labelPattern;
  /// Set if the source has no function `name`, but one that the target spells
  /// so: `f` for ARM64EC's `#f`.
  std::string nameInSource;
};

using AsmFunctions = std::vector<AsmFunction>;

/// Not for PTX or SPIR-V. `defined` holds the names that the test defines,
/// which tell functions from data where the output has no comments.
AsmFunctions findAsmFunctions(StringRef output, const AsmDialect &dialect,
                              const testfile::Quirks &quirks,
                              const llvm::StringSet<> &defined);

/// The function that a label of AIX, PTX or SPIR-V names, if `pattern` is one.
std::string functionInUnusualLabel(StringRef pattern);

/// Output without labels.
AsmFunctions findPtxFunctions(StringRef output, bool withParameters);
/// `isWanted` says which functions will get checks although the script misses
/// them.
AsmFunctions findSpirVFunctions(StringRef output,
                                function_ref<bool(StringRef)> isWanted);
AsmFunctions findSelectionDags(StringRef output);

} // namespace recheck::formats
