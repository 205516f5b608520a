// The lines of output that a failing check may have been written for.
#pragma once

#include "Query.h"

namespace recheck::edits::mending {

/// At most `most` lines within `range` that share the most words with the
/// check. Rare words are followed further than common ones.
std::vector<size_t> similarLines(const Query &query, Span range, size_t most);

/// The line in `range` that is most like the check of `query`, if any is.
std::vector<size_t> nearestLine(const Query &query, Span range);

} // namespace recheck::edits::mending
