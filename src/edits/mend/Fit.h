// Lays a check that does not match over a line of output, token by token.
#pragma once

#include "Query.h"

namespace recheck::edits::mending {

/// The cheapest way to make the check match within `range`, which is part of
/// one line. The match's span takes in whatever replaces the atoms that are
/// lost at the pattern's ends. Gives nothing if its similarity is below
/// `least`.
std::optional<Match> fit(const Query &query, Span range, double least = 0);

} // namespace recheck::edits::mending
