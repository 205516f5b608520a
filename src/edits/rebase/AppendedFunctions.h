// The conflict that comes of two people appending functions to one test.
#pragma once

#include "recheck/testfile/Conflicts.h"

#include <optional>

namespace recheck::edits {

using testfile::MergeConflictSide;

struct FunctionsAddedByEachSide {
  /// The two sides of the conflict, each now with the other's functions too:
  /// ours first, then theirs.
  std::array<MergeConflictSide, 2> sides;
  /// The names of the functions that each side added.
  std::array<std::vector<std::string>, 2> names;
};

/// Merges a conflict in which both sides only added functions at the end; gives
/// nothing for any other. `ancestor` is the text that both started from, and
/// empty if that is not known.
std::optional<FunctionsAddedByEachSide>
keepBothAdditions(const std::array<MergeConflictSide, 2> &sides,
                  StringRef ancestor);

} // namespace recheck::edits
