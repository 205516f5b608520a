// Which of lit's features this machine and these tools have.
#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/lit/Conditions.h"
#include "recheck/lit/Directives.h"
#include "recheck/lit/Substitutions.h"

namespace recheck::exec {

/// Judges lit's features, such as `asserts`. The compiler is asked only about
/// those that a condition names.
class LitFeatures {
public:
  /// `configured` are the features of the suite and of `.recheck.yaml`. If
  /// `isComplete`, no other feature holds.
  LitFeatures(ArrayRef<std::string> configured, bool isComplete,
              Toolchain &toolchain, ProgramWithLlvmRole compiler)
      : configured(configured), isComplete(isComplete), toolchain(toolchain),
        compiler(std::move(compiler)) {}

  bool holds(StringRef condition) const;

  /// Why lit would not run the test here, or an empty string. A feature that we
  /// cannot judge is absent, as it is for a lit that was not told of it.
  std::string reasonToSkip(ArrayRef<lit::Directive> directives) const;

  /// The available features to give lit, so that it evaluates the conditions in
  /// `directives`, such as `REQUIRES:`, as recheck does.
  std::vector<std::string> listFor(ArrayRef<lit::Directive> directives) const;

  /// The values of `%itanium_abi_triple`, `%ms_abi_triple` and
  /// `%target_triple`.
  lit::SubstitutionList tripleSubstitutions() const;

private:
  lit::ConditionValue has(StringRef feature) const;

  ArrayRef<std::string> configured;
  bool isComplete;
  Toolchain &toolchain;
  ProgramWithLlvmRole compiler;
};

} // namespace recheck::exec
