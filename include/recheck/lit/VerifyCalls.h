// The commands of a test that compare their diagnostics with the test's
// `expected-*` comments: clang's `-verify` and MLIR's `-verify-diagnostics`.
#pragma once

#include "recheck/lit/RunPlan.h"

namespace recheck::lit {

/// Which verifier reads the `expected-*` comments: clang's `-verify` or MLIR's
/// `-verify-diagnostics`. They differ in how expectations are written and
/// matched.
enum class VerifierKind { Clang, Mlir };

/// A command that checks its own diagnostics against `expected-*` comments.
struct VerifyCall {
  /// The index of the call's pipeline in `RunPlan::steps`, and of the command
  /// within that pipeline.
  size_t step = 0;
  size_t command = 0;
  VerifierKind verifier = VerifierKind::Clang;
  /// The `a` and `b` of `-verify=a,b`, or else `expected`.
  std::vector<std::string> prefixes;
  /// The severities of which an unexpected diagnostic is no failure.
  std::vector<std::string> ignoredSeverities;
};

/// Finds the commands with `-verify` or `-verify-diagnostics` that lit would
/// run and that must succeed; only the first of each pipeline.
std::vector<VerifyCall> findVerifyCalls(const RunPlan &plan);

} // namespace recheck::lit
