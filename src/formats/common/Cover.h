#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Chooses prefixes so that as many of `runs` as possible see their own entry
/// of `texts`, and none sees it twice. A RUN line with an empty text must have
/// none of the chosen prefixes.
PrefixSet coverOnce(ArrayRef<const GeneratedRunLine *> runs,
                    ArrayRef<StringRef> texts);

} // namespace recheck::formats
