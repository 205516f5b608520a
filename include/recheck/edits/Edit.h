#pragma once

#include "recheck/engine/Driver.h"

namespace recheck::edits {

using engine::Edit;
using engine::Proposal;
using engine::TestEnvironment;
using engine::TestVersion;

/// The paths of the compilers whose output `proposal` was generated from.
std::vector<std::string> compilersOf(const Proposal &proposal,
                                     const TestEnvironment &env);

/// The paths of the compilers that the RUN lines of `test` call.
std::vector<std::string> compilersOf(const TestVersion &test,
                                     const TestEnvironment &env);

/// A warning for each of `compilers` that the user has probably not meant to
/// take new checks from, as after forgetting `--llvm-bin`.
Diagnostics warnAboutUnintended(ArrayRef<std::string> compilers,
                                const TestEnvironment &env);

} // namespace recheck::edits
