// Which of lit's features this machine and these tools have.
#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/lit/Conditions.h"
#include "recheck/lit/Directives.h"

namespace recheck::exec {

class Features {
public:
  Features(ArrayRef<std::string> configured, Toolchain &toolchain)
      : configured(configured), toolchain(toolchain) {}

  bool holds(StringRef condition) const;

  /// Why lit would certainly not run the test here, or an empty string. Targets
  /// are taken to be present, which saves asking the compiler.
  std::string reasonToSkip(ArrayRef<lit::Directive> directives) const;

  /// For a test whose commands failed: a requirement that is not known to hold.
  std::string reasonForFailure(ArrayRef<lit::Directive> directives) const;

private:
  lit::Truth has(StringRef feature, bool askForTargets) const;

  ArrayRef<std::string> configured;
  Toolchain &toolchain;
};

} // namespace recheck::exec
