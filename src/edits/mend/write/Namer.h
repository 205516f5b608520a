#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/NamePool.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::edits::mending {

/// Gives names to new captures. All FileCheck calls of a test use one namer, so
/// that calls which add the same check at the same place get the same name, and
/// can share the check.
class CaptureNamer {
public:
  CaptureNamer(ArrayRef<StringRef> lines, PrefixSet prefixes);

  /// A name for a new capture, made from `hint`. `place` tells apart the
  /// captures that have the same `hint`.
  StringRef nameFor(StringRef hint, StringRef place);

private:
  testfile::CaptureNamePool names;
  llvm::StringMap<std::string> given;
  bool lowerCase = false;
};

} // namespace recheck::edits::mending
