// Reads the options of a FileCheck call from its command line, `FILECHECK_OPTS`
// and any `@file`.
#pragma once

#include "recheck/lit/RunPlan.h"

namespace recheck::lit {

/// The value of `FILECHECK_OPTS` once `changes` are made to the environment.
std::string fileCheckOptionsAfter(ArrayRef<std::string> changes,
                                  std::string options);

/// Parses the options of a FileCheck command. Paths in the options stay
/// placeholders.
Expected<filecheck::CallOptions>
readFileCheckCall(const Command &command,
                  const FileCheckOptionSources &context);

} // namespace recheck::lit
