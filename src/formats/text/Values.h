// Captures the numbered values, such as `%0`, that MLIR's analyses and debug
// messages mention.
#pragma once

#include "Wildcards.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::formats::text {

/// Turns MLIR's `%0` and `%arg0` into FileCheck variables. The lines must be
/// passed in order, from the top.
class SsaValueCaptures {
public:
  void find(StringRef line, Wildcards &wildcards);

private:
  llvm::StringSet<> defined;
};

} // namespace recheck::formats::text
