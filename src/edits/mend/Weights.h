// How much each part of a pattern says about which line it is for.
#pragma once

#include "Query.h"

namespace recheck::edits::mending {

/// About 1 for a short word.
float weightOf(StringRef token);

/// One for each atom of the check.
std::vector<float> weightsOf(const Query &query);

bool isNumber(StringRef word);

/// From 0 to 1: `bnez` is much like `bnezc`, and a number is half like another.
float likeness(StringRef a, StringRef b);

} // namespace recheck::edits::mending
