// Turns output into the text of a pattern.
#pragma once

#include "../align/Align.h"
#include "../read/CaptureStyle.h"

namespace recheck::edits::mending {

/// The pattern for `span` of the output. What differs between machines gets a
/// wildcard, and text that FileCheck, lit or a compiler would act on is
/// escaped: `RUN:` becomes `RUN{{[:]}}`.
std::string patternFor(const IndexedOutput &output, OutputSpan span,
                       bool keepsBlanks, const CaptureStyle &style);

/// Appends `more` to `pattern`. Escapes a brace or bracket at the end of
/// `pattern` that would open a wildcard or a variable together with the start
/// of `more`.
void append(std::string &pattern, StringRef more);

/// Anchors the ends of `pattern`, the new pattern of `step`, so that it fails
/// on the text that the old pattern matched: `add x, 1` would otherwise still
/// match `add x, 10`.
std::string pinEnds(std::string pattern, const CheckWithOutputMatch &step,
                    const IndexedOutput &output);

/// How many of lit's keywords, such as `RUN:`, stand in `text`.
size_t countLitKeywords(StringRef text);

// Widens the edit of a check where changing the fewest tokens would not give
// what a person would write.

/// Marks more tokens of `step` as changed, by clearing their `spans`, so that
/// their text is written anew from the output.
void widenEdits(const IndexedOutput &output, const CheckWithOutputMatch &step,
                std::vector<std::optional<OutputSpan>> &spans);

} // namespace recheck::edits::mending
