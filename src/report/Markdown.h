// Pieces of a Markdown report. Text from tests is quoted, so that it is never
// read as markup.
#pragma once

#include "recheck/report/Record.h"

namespace recheck::report {

/// The size limit of a Markdown report. GitHub takes a comment of 65,536
/// characters, and the difference leaves room for a heading.
inline constexpr size_t mostMarkdownBytes = 64000;

/// Quotes `text` as a Markdown code span. A long text is cut.
std::string codeSpan(StringRef text);

/// A `<details>` element: one line that opens to the diff of `change`, or a
/// part of it.
std::string foldedDiff(StringRef path, const FunctionChange &change);

/// A list item that names a change without its diff, for when the report has no
/// room for the diff.
std::string listedChange(StringRef path, const FunctionChange &change);

} // namespace recheck::report
