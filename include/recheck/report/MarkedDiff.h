// Old and new lines for a terminal, with the tokens that differ marked.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::report {

/// `line` with each run of blanks as one space, so that carets can be aligned
/// below it.
std::string withSingleBlanks(StringRef line);

/// What differs between two lines: parts of the first, and parts of the second.
/// Two changes that only a blank or a punctuation mark separates count as one.
std::vector<std::pair<StringRef, StringRef>> differences(StringRef before,
                                                         StringRef after);

/// One line of a diff, with its `parts` highlighted. Without colours, carets
/// stand below them.
std::string markedLine(char sign, StringRef line, ArrayRef<StringRef> parts,
                       bool color);

/// The lines of `FunctionChange::diff`, with the changed tokens highlighted.
std::string markedDiff(ArrayRef<std::string> diff, bool color);

} // namespace recheck::report
