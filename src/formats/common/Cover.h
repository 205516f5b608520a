#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Prefixes that bring each of `runs` its own text at most once, and as many of
/// them as possible. An empty text needs no prefix, and tolerates none.
PrefixSet coverOnce(ArrayRef<const GeneratedRunLine *> runs,
                    ArrayRef<StringRef> texts);

} // namespace recheck::formats
