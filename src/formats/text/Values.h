// Analyses and debug messages of MLIR mention values by number.
#pragma once

#include "Wildcards.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::formats::text {

/// Makes variables of `%0` and `%arg0`, for lines that come from the top.
class ValueCaptures {
public:
  void find(StringRef line, Wildcards &wildcards);

private:
  llvm::StringSet<> defined;
};

} // namespace recheck::formats::text
