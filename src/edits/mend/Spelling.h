// Turns output into pattern text that matches it, and does nothing else.
#pragma once

#include "Align.h"
#include "Habits.h"

namespace recheck::edits::mending {

/// The pattern for `span`. What differs between machines gets a wildcard, and
/// what FileCheck, lit or a compiler would act on is disarmed.
std::string patternFor(const IndexedOutput &output, Span span, bool keepsBlanks,
                       const Habits &habits);

/// Keeps a brace or bracket at the end of `pattern` from opening a wildcard or
/// a variable together with the start of `more`.
void append(std::string &pattern, StringRef more);

/// `pattern`, the new one of `step`, made to fail on the text that the old one
/// stood for: `add x, 1` would still match `add x, 10`.
std::string pinEnds(std::string pattern, const Step &step,
                    const IndexedOutput &output);

/// How many of lit's keywords, such as `RUN:`, stand in `text`.
size_t countLitKeywords(StringRef text);

} // namespace recheck::edits::mending
