// The conflict that comes of two people appending functions to one test.
#pragma once

#include "recheck/testfile/Conflicts.h"

#include <optional>

namespace recheck::edits {

using testfile::ConflictSide;

struct Additions {
  /// Each now has the other's functions too: ours first, then theirs.
  std::array<ConflictSide, 2> sides;
  /// Of the functions that each side added.
  std::array<std::vector<std::string>, 2> names;
};

/// Nothing unless that is all that the sides' code differs in. `ancestor` is
/// the text that both started from, and empty if that is not known.
std::optional<Additions>
keepBothAdditions(const std::array<ConflictSide, 2> &sides, StringRef ancestor);

} // namespace recheck::edits
