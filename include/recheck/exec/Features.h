// Which of lit's features this machine and these tools have.
#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/lit/Conditions.h"
#include "recheck/lit/Directives.h"
#include "recheck/lit/Substitutions.h"

namespace recheck::exec {

/// The compiler is asked only about what a condition names.
class Features {
public:
  /// If `configured` is complete, no other feature holds.
  Features(ArrayRef<std::string> configured, bool isComplete,
           Toolchain &toolchain, Compiler compiler)
      : configured(configured), isComplete(isComplete), toolchain(toolchain),
        compiler(std::move(compiler)) {}

  bool holds(StringRef condition) const;

  /// Why lit would certainly not run the test here, or an empty string.
  std::string reasonToSkip(ArrayRef<lit::Directive> directives) const;

  /// For a test whose commands failed: a requirement that is not known to hold.
  std::string reasonForFailure(ArrayRef<lit::Directive> directives) const;

  /// `%itanium_abi_triple` and its kin.
  lit::SubstitutionList tripleSubstitutions() const;

private:
  lit::Truth has(StringRef feature) const;

  ArrayRef<std::string> configured;
  bool isComplete;
  Toolchain &toolchain;
  Compiler compiler;
};

} // namespace recheck::exec
