// The list of unused prefixes that closes a generated test.
#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::testfile {

/// The pattern that the footer of unused prefixes puts under each of them:
/// `; CHECK: {{.*}}`.
inline constexpr StringLiteral matchAnything = "{{.*}}";

/// The footer that lists `prefixes` as unused, for the `split-file` part called
/// `part` or else for the whole test.
Lines makeFooter(ArrayRef<std::string> unusedPrefixes, StringRef comment,
                 StringRef part = "");

bool opensFooter(const Line &line);

/// Removes the list of unused prefixes. Text below it stays.
void removeFooter(Lines &lines);

} // namespace recheck::testfile
