#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace recheck::formats {

/// For each `!tbaa` tag in `output`, such as `!4`, a word for its access type,
/// such as `INT`. Empty if any type has no plain name.
llvm::StringMap<std::string> findTbaaTypeNames(StringRef output);

} // namespace recheck::formats
