// Definitions that get no slot, because LLVM's script would not see them.
#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

/// The functions that some RUN line printed.
llvm::StringSet<> printedFunctions(ArrayRef<CompilerOutput> compilations);

/// Names those that were printed, so that none goes unchecked in silence.
void notePassedOver(std::vector<std::string> functions,
                    const llvm::StringSet<> &printed, Diagnostics &diagnostics);

} // namespace recheck::languages
