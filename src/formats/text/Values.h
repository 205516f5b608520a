// Analyses and debug messages of MLIR mention values by number.
#pragma once

#include "Wildcards.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::formats::text {

/// Turns MLIR's `%0` and `%arg0` into FileCheck variables. The lines must be
/// passed in order, from the top.
class ValueCaptures {
public:
  void find(StringRef line, Wildcards &wildcards);

private:
  llvm::StringSet<> defined;
};

} // namespace recheck::formats::text
