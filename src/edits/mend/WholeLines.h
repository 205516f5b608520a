// How much of its line, and of the lines beside it, an edited check takes in.
#pragma once

#include "Align.h"

namespace recheck::edits::mending {

/// Lets each edited check run to the end of its line, where the checks that
/// hold show that the author wrote whole lines, or where it quotes a message.
void finishLines(const IndexedOutput &output,
                 llvm::MutableArrayRef<Step> steps);

/// Whether the start of an edited check now stands alone on the line before its
/// match, or its end on the line after.
bool startsOnLineBefore(const IndexedOutput &output, const Step &step);
bool endsOnLineAfter(const IndexedOutput &output, const Step &step);

/// `line`, the span of a new check, without the columns that the check beside
/// it leaves out: an address before the text, or a comment after it.
Span trimLike(const IndexedOutput &output, Span line, const Match &neighbour);

} // namespace recheck::edits::mending
