// Reading the name of a function back from a label, which a person may have
// written.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::formats {

/// The name that opens `text`: quoted, or up to one of `enders`.
StringRef leadingName(StringRef text, StringRef enders);

/// The function that a `-LABEL` of IR or assembly names: `f` for
/// `define i8 @f(`, `{{^_?}}f:` or a bare `f`.
std::string symbolInLabel(StringRef pattern);

} // namespace recheck::formats
