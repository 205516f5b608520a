// lit's conditions: `REQUIRES`, `UNSUPPORTED`, `XFAIL` and `%if`.
//
// lit learns its features from a build's configuration, which we do not have,
// so a condition is true, false or unknown.
#pragma once

#include "recheck/lit/Directives.h"
#include "recheck/lit/Toolchain.h"

#include <optional>
#include <string>

namespace recheck::lit {

using Truth = std::optional<bool>;

/// Evaluates `!`, `&&`, `||` and parentheses. A malformed condition is unknown.
Truth evaluateCondition(StringRef condition,
                        function_ref<Truth(StringRef)> hasFeature);

class Features {
public:
  Features(ArrayRef<std::string> configured, Toolchain &toolchain)
      : configured(configured), toolchain(toolchain) {}

  bool holds(StringRef condition) const;

  /// Why lit would certainly not run the test here, or an empty string. Targets
  /// are taken to be present, which saves asking the compiler.
  std::string reasonToSkip(ArrayRef<Directive> directives) const;

  /// For a test whose commands failed: a requirement that is not known to hold.
  std::string reasonForFailure(ArrayRef<Directive> directives) const;

private:
  Truth has(StringRef feature, bool askForTargets) const;

  ArrayRef<std::string> configured;
  Toolchain &toolchain;
};

} // namespace recheck::lit
