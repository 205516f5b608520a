// What FileCheck is asked: by its command, its environment and `@file`.
#pragma once

#include "recheck/lit/Plan.h"

namespace recheck::lit {

/// The value of `FILECHECK_OPTS` once `changes` are made to the environment.
std::string fileCheckOptionsAfter(ArrayRef<std::string> changes,
                                  std::string options);

/// Paths in its options stay placeholders.
Expected<filecheck::Call> readFileCheckCall(const Command &command,
                                            const PlanContext &context);

} // namespace recheck::lit
