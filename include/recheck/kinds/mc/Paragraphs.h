// `--unique` and `--sort`, which act on stretches of lines between blank ones.
#pragma once

#include "recheck/testfile/CheckOptions.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::mc {

/// A paragraph goes by its first source line or RUN line. `sortKey` gives the
/// text to sort such a line by.
void arrangeParagraphs(Lines &lines, const CheckOptions &options,
                       StringRef comment,
                       function_ref<StringRef(const Line &)> sortKey);

} // namespace recheck::mc
