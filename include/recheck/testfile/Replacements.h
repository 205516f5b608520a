// A change to a test as a list of replacements, each for one function. Taking
// only some functions, as `--function` and `--accept` do, filters that list.
#pragma once

#include "recheck/testfile/Document.h"

namespace recheck::testfile {

/// Some old lines of a test, and the new ones in their place. It points into
/// both versions.
struct LineReplacement {
  /// The function whose checks these lines are. Its name is empty for checks
  /// outside functions. Unset for source, RUN lines, the header and the footer.
  std::optional<CheckedUnitId> unit;
  /// If no line is removed, this empty range still marks the place among the
  /// old lines.
  ArrayRef<Line> removed;
  ArrayRef<Line> added;
};

/// The replacements that turn `before` into `after`, in the order of the file.
/// The lines of `after` that are not new must have their numbers in `before`,
/// and must not have changed places.
std::vector<LineReplacement> findReplacements(const Document &before,
                                              const Document &after);

/// Applies to the lines `old` those `replacements` that `isTaken` accepts.
Lines applyReplacements(ArrayRef<Line> old,
                        ArrayRef<LineReplacement> replacements,
                        function_ref<bool(const LineReplacement &)> isTaken);

/// Like `applyReplacements`, but keeps the checks of globals in the order of
/// the output. If a function's new checks would land below the trailing checks
/// of globals, or above the leading ones, the checks of globals move,
/// unchanged.
Lines applyReplacementsAroundGlobals(
    const Document &before, const Document &after,
    function_ref<bool(const LineReplacement &)> isTaken);

} // namespace recheck::testfile
