#pragma once

#include "recheck/testfile/TestFile.h"

namespace recheck {

/// Sets `inLiteral` on the lines that continue a string literal.
void markLiterals(Lines &lines, Syntax syntax);

} // namespace recheck
