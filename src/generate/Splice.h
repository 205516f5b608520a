// Puts more input into the source of a test.
#pragma once

#include "Source.h"
#include "recheck/testfile/Line.h"

namespace recheck::generate {

/// Inserts the lines of `text` before the one at `index`.
void insertLines(size_t index, StringRef text, Lines &lines);

/// Inserts `input` after the last function of `lines`, without the declarations
/// and globals that `lines` has already. Gives the names of the new functions;
/// none for C.
Expected<std::vector<std::string>> splice(StringRef input, InputKind language,
                                          Lines &lines);

} // namespace recheck::generate
