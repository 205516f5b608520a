// One function out of a large module, for `new --function`.
#pragma once

#include "Compilers.h"

namespace recheck::generate {

/// Extracts from `module` the function `name` and what it refers to. Its
/// callees are only declared, unless the recipe's passes look into them. A C++
/// function may also be given by its unmangled name, if that is unique.
Expected<std::string> extractFunction(StringRef name, StringRef module,
                                      const RunLineRecipe &recipe,
                                      const CompilersForNewTest &compilers);

} // namespace recheck::generate
