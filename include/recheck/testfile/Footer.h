// The list of unused prefixes that closes a generated test.
#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::testfile {

/// What the footer checks under each unused prefix.
inline constexpr StringLiteral matchAnything = "{{.*}}";

/// For the `split-file` part called `part`, or else the whole test.
Lines makeFooter(ArrayRef<std::string> unusedPrefixes, StringRef comment,
                 StringRef part = "");

bool opensFooter(const Line &line);

/// Text below the footer stays.
void removeFooter(Lines &lines);

} // namespace recheck::testfile
