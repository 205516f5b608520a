// lit's conditions: `REQUIRES`, `UNSUPPORTED`, `XFAIL` and `%if`.
//
// lit learns its features from a build's configuration, which we do not have,
// so a condition is true, false or unknown.
#pragma once

#include "recheck/support/LLVM.h"

#include <optional>

namespace recheck::lit {

/// True, false, or unset for unknown.
using ConditionValue = std::optional<bool>;

/// Evaluates `!`, `&&`, `||` and parentheses. A malformed condition is unknown.
ConditionValue
evaluateCondition(StringRef condition,
                  function_ref<ConditionValue(StringRef)> hasFeature);

} // namespace recheck::lit
