// From the name of a function in IR back to its name in the source.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>
#include <string>

namespace recheck::languages {

/// How a declaration spells `symbol`, without scope or parameters: `f`, `~Node`
/// or `operator+`. Empty for what has no declaration outside a function, such
/// as a thunk or a lambda. No answer if the symbol cannot be read.
std::optional<std::string> spellingOf(StringRef symbol);

/// A text that is the same for all variants of one constructor or destructor,
/// and for all versions of a multiversioned function.
std::string variantKeyOf(StringRef symbol);

} // namespace recheck::languages
