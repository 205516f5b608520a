#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/Support/JSON.h"

namespace recheck::inline support {

/// LLVM's parser, with a limit on nesting: it recurses, and has none.
Expected<llvm::json::Value> parseJson(StringRef text);

} // namespace recheck::inline support
