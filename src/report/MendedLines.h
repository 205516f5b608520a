// The edits of `--mend`, line by line and token by token.
#pragma once

#include "recheck/report/Summary.h"

namespace recheck::report {

/// Formats each mended line with its new text below the old, and marks the
/// tokens that differ.
std::string formatMendedLines(ArrayRef<engine::LineEdit> edits, StringRef path,
                              bool areWritten, bool color);

/// Each stretch of tokens that the edits replace, add or remove, once.
std::set<CheckTextEdit> textEditsOf(ArrayRef<engine::LineEdit> edits);

} // namespace recheck::report
