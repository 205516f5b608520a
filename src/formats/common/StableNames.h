// Keeps the variable names of old checks, so that one new instruction does not
// rename every value after it.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace recheck::formats {

/// A check with its variables lifted out.
struct CheckWithoutVariables {
  static constexpr char hole = '\0';

  std::string text;
  llvm::SmallVector<StringRef, 4> variables;

  bool operator==(const CheckWithoutVariables &) const = default;
};

/// Lifts the variables out of a check's pattern. With `wholeBlocks`, the
/// `label %` or `:` beside a variable is lifted too.
CheckWithoutVariables shapeOfCheck(StringRef pattern, bool wholeBlocks);

/// The new name of each variable of `fresh` that should change. Names for which
/// `isFixed` holds neither change nor are given away.
llvm::StringMap<std::string>
stabilizeNames(ArrayRef<CheckWithoutVariables> old,
               ArrayRef<CheckWithoutVariables> fresh,
               function_ref<bool(StringRef)> isFixed);

} // namespace recheck::formats
