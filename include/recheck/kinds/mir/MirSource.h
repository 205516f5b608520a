#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// A slot in the body of each machine function, or of each IR function.
Outline outlineMirSource(const Context &context);

/// The value of a `name:` line, without quotes; empty for any other line.
StringRef parseMirName(StringRef line);

/// Whether the scripts can read the name.
bool isPlainMirName(StringRef name);

} // namespace recheck
