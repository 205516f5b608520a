// The conflicts that git leaves in a test, in any of its styles.
#pragma once

#include "recheck/support/LLVM.h"

#include <array>
#include <string>
#include <vector>

namespace recheck::testfile {

/// The whole file as it would be with one side of each conflict.
struct MergeConflictSide {
  std::string text;
  /// For each line of `text`, the number that it has in the conflicted file.
  std::vector<unsigned> origins;
};

/// The merge conflicts in a test, and the test as each side has it.
struct MergeConflicts {
  /// The line of each `<<<<<<<` marker. Empty for an ordinary test.
  std::vector<unsigned> lines;
  /// The file as our side has it, and as theirs does.
  std::array<MergeConflictSide, 2> sides;
  /// The file with the common ancestor in place of each conflict. Empty unless
  /// the markers are of a diff3 style.
  MergeConflictSide ancestor;
  /// For each conflict whose sides differ in a line that cannot be a generated
  /// one, the number of the first such line.
  std::vector<unsigned> disputed;
};

/// Finds git's merge conflicts in a test. Only a full set of markers, in order
/// and of one size, makes a conflict.
MergeConflicts findConflicts(StringRef test);

/// Whether `line` is a comment with nothing in it, as between the checks of two
/// prefixes.
bool isSeparator(StringRef line);

/// A line and its number.
using NumberedText = std::pair<StringRef, unsigned>;

/// The number of a line that only one of `ours` and `theirs` has, or 0 if they
/// are alike.
unsigned firstDifference(ArrayRef<NumberedText> ours,
                         ArrayRef<NumberedText> theirs);

} // namespace recheck::testfile
