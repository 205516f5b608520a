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

} // namespace recheck::edits::mending
