// Keeps the variable names of old checks, so that one new instruction does not
// rename every value after it.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace recheck::formats {

/// A check's pattern with a placeholder for each FileCheck variable, and the
/// names of those variables.
struct CheckWithoutVariables {
  static constexpr char hole = '\0';

  std::string text;
  llvm::SmallVector<StringRef, 4> variables;

  bool operator==(const CheckWithoutVariables &) const = default;
};

/// Replaces each variable in `pattern` by a placeholder. With `wholeBlocks`,
/// also drops the `label %` or `:` beside the variable of a basic block.
CheckWithoutVariables shapeOfCheck(StringRef pattern, bool wholeBlocks);

/// The new name of each variable of `fresh` that should change. Names for which
/// `isFixed` holds neither change nor are given away.
llvm::StringMap<std::string>
stabilizeNames(ArrayRef<CheckWithoutVariables> old,
               ArrayRef<CheckWithoutVariables> fresh,
               function_ref<bool(StringRef)> isFixed);

} // namespace recheck::formats
