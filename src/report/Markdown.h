// Text from tests stays text, wherever it stands in a page of Markdown.
#pragma once

#include "recheck/report/Record.h"

namespace recheck::report {

/// GitHub takes a comment of 65,536 characters. The rest is for a heading.
inline constexpr size_t mostMarkdownBytes = 64000;

/// A long text is cut.
std::string codeSpan(StringRef text);

/// One line that opens to the diff of `change`, or a part of it.
std::string foldedDiff(StringRef path, const FunctionChange &change);

/// An item of a list, for a change whose diff has no room.
std::string listedChange(StringRef path, const FunctionChange &change);

} // namespace recheck::report
