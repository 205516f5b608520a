#pragma once

#include "recheck/testfile/TestFile.h"

namespace recheck::languages {

/// Decides what a string literal looks like.
enum class Syntax { IR, C };

/// Sets `inLiteral` on the lines that continue a string literal.
void markLiterals(Lines &lines, Syntax syntax);

} // namespace recheck::languages
