#pragma once

#include "recheck/testfile/TestFile.h"

namespace recheck::testfile {

/// If `line` starts a part of a `split-file` test, as `;--- a.ll` does, the
/// part's name.
std::optional<StringRef> partStartedBy(StringRef line);

/// The lines of the `split-file` part called `name`, without its separator.
/// Gives no data if there is no such part, and all lines if `name` is empty.
ArrayRef<Line> findPart(ArrayRef<Line> lines, StringRef name);

} // namespace recheck::testfile
