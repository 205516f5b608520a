// One function out of a large module, for `new --function`.
#pragma once

#include "Compilers.h"

namespace recheck::generate {

/// A module with the function `name` and what it refers to. The functions that
/// it calls are only declared, unless the recipe's passes look into them. A C++
/// function also goes by its plain name, if that is unique.
Expected<std::string> extractFunction(StringRef name, StringRef module,
                                      const RunLineRecipe &recipe,
                                      const Compilers &compilers);

} // namespace recheck::generate
