// Turns rows whose variables have names into checks.
#pragma once

#include "Body.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::formats::mlir {

/// The aliases of one chunk, by how the output spells them. Their variables
/// start with `$`, so they outlive labels.
struct AttributeAlias {
  std::string name;
  bool isDefined = false;
};
using Aliases = llvm::StringMap<AttributeAlias>;

struct CheckStyle {
  /// The first row defines this symbol, which is a part of it, and gets a
  /// label. May be empty.
  StringRef symbol;
  /// Other lines may come between the rows.
  bool skipsLines = false;
  /// The FileCheck takes `{{^}}` for the end of the previous match. The Python
  /// `filecheck` does not.
  bool tiesMatches = true;
};

/// One line for each check, with what follows its prefix, as in
/// `-NEXT:    return %[[SUM]] : i32`.
std::string writeChecks(const FunctionRows &body, Aliases &aliases,
                        CheckStyle style);

} // namespace recheck::formats::mlir
