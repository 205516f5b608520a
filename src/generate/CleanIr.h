// Takes out of a module what reviewers of a test would ask to have taken out.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::generate {

struct IrCleaningOptions {
  /// A frontend wrote the module, so `dso_local` and the like say nothing about
  /// what its author wants to test.
  bool fromFrontend = false;
  /// A backend will read the module, and has no use for most inferred
  /// attributes.
  bool forBackend = false;
  bool keepTriple = false;
  bool keepLayout = false;
  /// How many of `"target-features"`, `"target-cpu"` and `"tune-cpu"` stay, in
  /// that order. They override a RUN line's options.
  size_t keptTargetAttributes = 0;
  /// Text outside the module that may refer to its metadata.
  StringRef otherUsers;

  static IrCleaningOptions keepingTarget() {
    return {.keepTriple = true, .keepLayout = true, .keptTargetAttributes = 3};
  }
};

/// Removes the attributes, metadata and target lines that a test does not need.
/// Comments stay, except those that LLVM's printer writes.
std::string cleanIr(StringRef module, const IrCleaningOptions &cleaning);

/// Whether some value or block has a number for a name, as in `%5`.
bool hasUnnamedValues(StringRef module);

/// Puts the comments above the functions of `original` above those of `module`.
std::string copyFunctionComments(StringRef original, StringRef module);

} // namespace recheck::generate
