#pragma once

#include "recheck/support/LLVM.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::edits::mending {

/// Gives names to new captures. It serves all calls of a test, so that those
/// which add the same line at the same place can share it.
class Namer {
public:
  explicit Namer(ArrayRef<StringRef> lines);

  /// `place` tells apart the captures that have the same `hint`.
  StringRef nameFor(StringRef hint, StringRef place);

private:
  llvm::StringSet<> taken;
  llvm::StringMap<std::string> given;
  llvm::StringMap<unsigned> nextNumber;
  bool lowerCase = false;
};

} // namespace recheck::edits::mending
