// `--unique` and `--sort`, which act on stretches of lines between blank ones.
#pragma once

#include "recheck/testfile/CheckOptions.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::formats::mc {

/// Drops repeated paragraphs for `--unique`, and orders them for `--sort`.
/// Paragraphs are compared by their first source line or RUN line. `sortKey`
/// gives the text to sort such a line by.
void arrangeParagraphs(Lines &lines, const testfile::CheckOptions &options,
                       StringRef comment,
                       function_ref<StringRef(const Line &)> sortKey);

} // namespace recheck::formats::mc
