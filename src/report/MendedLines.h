// The edits of `--mend`, line by line and token by token.
#pragma once

#include "recheck/report/Summary.h"

namespace recheck::report {

/// Formats each mended line with its new text below the old, and marks the
/// tokens that differ.
std::string formatMendedLines(ArrayRef<engine::LineEdit> edits, StringRef path,
                              bool areWritten, bool color);

/// The distinct runs of tokens that `edits` replace, add or remove, each as its
/// old and its new text.
std::set<CheckTextEdit> textEditsOf(ArrayRef<engine::LineEdit> edits);

} // namespace recheck::report
