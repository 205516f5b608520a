#pragma once

#include "recheck/filecheck/Directive.h"

namespace recheck::testfile {

/// Hands out the names of new FileCheck variables, each once. It refuses a name
/// that would make `[[NAME:` a directive of FileCheck or lit.
class CaptureNamePool {
public:
  explicit CaptureNamePool(PrefixSet prefixes)
      : prefixes(std::move(prefixes)) {}

  /// Reserves `name`. False if it is taken or cannot be used.
  bool take(StringRef name);

  /// `stem`, or else the first that is free of `stem_1`, `stem_2` and so on.
  /// Without a `separator`, those are `stem2`, `stem3` and so on.
  std::string takeNumbered(StringRef stem, StringRef separator = "");

private:
  PrefixSet prefixes;
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> lastNumbers;
};

} // namespace recheck::testfile
