// The values that a line of output names, such as `%5`, `!12` and `r3`.
#pragma once

#include "IndexedOutput.h"

namespace recheck::edits::mending {

/// The operands that overlap `span`, each whole, in order. `span` is part of
/// one line. An operand is a run of word characters and dots, with its sigil.
std::vector<OutputSpan> operandsIn(const IndexedOutput &output,
                                   OutputSpan span);

/// The last line up to `line` that gives `operand` its value, as `%5 = ...` and
/// `mov r3, ...` do.
std::optional<size_t> definingLine(const IndexedOutput &output,
                                   StringRef operand, size_t line);

/// The first line that lies within `range` and has `operand`.
std::optional<size_t> firstMention(const IndexedOutput &output,
                                   StringRef operand, OutputSpan range);

/// Whether the tool made up `operand` by counting, so that any change elsewhere
/// renumbers it: `%5` is, and ARM's immediate `#5` is not.
bool isNumbered(const IndexedOutput &output, StringRef operand);

} // namespace recheck::edits::mending
