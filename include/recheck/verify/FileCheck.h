// LLVM's FileCheck library, run in process.
#pragma once

#include "recheck/lit/FileCheckCall.h"

namespace recheck {

struct CheckFailure {
  /// The line of the check text; 0 if an option of the call is what fails.
  unsigned line = 0;
  std::string message;
};

/// Empty if the checks pass. Unused prefixes are not looked at.
std::vector<CheckFailure> runFileCheck(const lit::FileCheckCall &call,
                                       StringRef checks, StringRef input);

} // namespace recheck
