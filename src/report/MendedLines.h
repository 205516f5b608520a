// The edits of `--mend`, line by line and token by token.
#pragma once

#include "recheck/report/Summary.h"

namespace recheck::report {

/// Old and new below each other, with the tokens that differ marked.
std::string formatMendedLines(ArrayRef<engine::LineEdit> edits, StringRef path,
                              bool color);

/// Each stretch of tokens that the edits replace, add or remove, once.
std::set<CheckTextEdit> textEditsOf(ArrayRef<engine::LineEdit> edits);

} // namespace recheck::report
