// Turns lines of MLIR output into checks, once their FileCheck variables have
// been named.
#pragma once

#include "Body.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::formats::mlir {

/// The FileCheck variable for an alias such as `#map`. It starts with `$` in
/// the checks, so it outlives labels.
struct AttributeAlias {
  std::string name;
  bool isDefined = false;
};
using Aliases = llvm::StringMap<AttributeAlias>;

struct MlirCheckStyle {
  /// The symbol that the first output line defines, as a slice of that line. If
  /// it is not empty, the line gets a `-LABEL`.
  StringRef symbol;
  /// The output may have unchecked lines between the checked ones.
  bool skipsLines = false;
  /// Whether checks may use `{{^}}` to anchor at the end of the previous match.
  /// LLVM's FileCheck supports that, but the Python `filecheck` does not.
  bool tiesMatches = true;
};

/// Makes the checks for `body`. Each line of the result is what follows the
/// prefix, as in `-NEXT:    return %[[SUM]] : i32`.
std::string writeChecks(const MlirFunctionLines &body, Aliases &aliases,
                        MlirCheckStyle style);

} // namespace recheck::formats::mlir
