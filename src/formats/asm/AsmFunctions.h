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
  /// The text that marks the function's start, such as `f:`.
  std::string label;
  StringRef body;
  /// LLVM's update script would not find the function, as when its lines do not
  /// have the layout that is usual for the target.
  bool missedByScript = false;
  /// A FileCheck pattern that follows the label, and is not escaped.
  std::string labelPattern;
  /// The function's name in the source, if the target prints another: `f` for
  /// ARM64EC's `#f`. Otherwise empty.
  std::string nameInSource;
};

using AsmFunctions = std::vector<AsmFunction>;

/// Splits assembly into functions. Not for PTX or SPIR-V, which have scanners
/// of their own. `defined` holds the names that the test defines, which tell
/// functions from data where the output has no comments.
AsmFunctions findAsmFunctions(StringRef output, const AsmDialect &dialect,
                              const testfile::Quirks &quirks,
                              const llvm::StringSet<> &defined);

/// The function that a label of AIX, PTX or SPIR-V names, if `pattern` is one.
std::string functionInUnusualLabel(StringRef pattern);

/// Splits PTX, in which no label starts a function, into functions.
AsmFunctions findPtxFunctions(StringRef output, bool withParameters);
/// Splits SPIR-V into functions. `isWanted` says which of them will get checks
/// although the script misses them.
AsmFunctions findSpirVFunctions(StringRef output,
                                function_ref<bool(StringRef)> isWanted);
AsmFunctions findSelectionDags(StringRef output);

} // namespace recheck::formats
