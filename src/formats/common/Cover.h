#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// `texts` has the text to check for each of `runs`. Chooses prefixes so that
/// as many RUN lines as possible get checks for their text, and none gets them
/// twice. A RUN line with an empty text has none of the chosen prefixes.
PrefixSet coverOnce(ArrayRef<const GeneratedRunLine *> runs,
                    ArrayRef<StringRef> texts);

} // namespace recheck::formats
