// Reports the functions that get no checks because LLVM's update script would
// not see their definitions.
#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

/// The functions that some RUN line printed.
llvm::StringSet<> printedFunctions(ArrayRef<CompilerOutput> compilations);

/// Adds a note that names those of `functions` that a RUN line printed, so that
/// no function goes unchecked in silence.
void notePassedOver(std::vector<std::string> functions,
                    const llvm::StringSet<> &printed, Diagnostics &diagnostics);

} // namespace recheck::languages
