// Decides where an edited pattern starts and ends. An edit distance alone would
// cut it short, since dropping its last tokens is always cheap.
#pragma once

#include "Align.h"

namespace recheck::edits::mending {

/// Sets the span of `match`, whose atoms lie within `range`, so that it takes
/// in the whole counterpart of the atoms that are lost at each end.
void settleEnds(const Query &query, Span range, Match &match);

/// Takes back from a wildcard the word that stands where the check spelled out
/// another: `{{.*}} foo` must become `{{.*}} bar`, and not just `{{.*}}`.
void reclaimFields(const Query &query, Match &match);

/// Lets each edited check run to the end of its line, where the checks that
/// hold show that the author wrote whole lines, or where it quotes a message.
void finishLines(const Output &output, llvm::MutableArrayRef<Step> steps);

/// Whether the start of an edited check now stands alone on the line before its
/// match, or its end on the line after.
bool startsOnLineBefore(const Output &output, const Step &step);
bool endsOnLineAfter(const Output &output, const Step &step);

/// `line`, the span of a new check, without the columns that the check beside
/// it leaves out: an address before the text, or a comment after it.
Span trimLike(const Output &output, Span line, const Match &neighbour);

/// Whether `line` is a diagnostic, such as `a.c:1:2: error: oops`.
bool isMessage(StringRef line);

} // namespace recheck::edits::mending
