// llvm-mca's reports side by side: a column for each RUN line, and a row for
// each paragraph.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats::mca {

/// One paragraph of llvm-mca's report for each RUN line, empty where that RUN
/// line has none. The entry is unset if the RUN line's report ended above this
/// row, since LLVM's script then ignores the RUN line.
using Row = std::vector<std::optional<StringRef>>;

/// Lines up the paragraphs of llvm-mca's reports, one report for each RUN line,
/// so that equal paragraphs share a row and can be checked under one prefix.
std::vector<Row> alignParagraphs(ArrayRef<const GeneratedRunLine *> runs);

/// One version of the paragraph in a row, and the RUN lines that print it.
struct McaParagraphVariant {
  StringRef text;
  /// The indices of the RUN lines that print `text`.
  std::vector<size_t> runs;
  /// The prefixes to check the text under, sorted. Empty if every prefix of its
  /// RUN lines conflicts.
  std::vector<StringRef> prefixes;
};

/// The distinct texts of `row`, with the prefixes to write each under. With
/// `exact`, no RUN line gets checks twice, or for a text that it does not
/// print.
std::vector<McaParagraphVariant>
findVariants(const Row &row, ArrayRef<const GeneratedRunLine *> runs,
             bool exact);

} // namespace recheck::formats::mca
