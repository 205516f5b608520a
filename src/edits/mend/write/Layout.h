// Writes changed checks into the test, laid out like their neighbours.
#pragma once

#include "Combine.h"

#include "recheck/lit/RunPlan.h"
#include "recheck/testfile/Line.h"

namespace recheck::edits::mending {

struct FormattedCheckLine {
  std::string text;
  /// The line of the old test that this line is or comes from; 0 if new.
  unsigned origin = 0;
  /// The line of the old test that this line stands at or after.
  unsigned place = 0;
};

/// Where a `[[@LINE+1]]` points once lines have come and gone.
enum class LineReferenceTarget {
  /// The reference follows its target line, as it must in the saved file.
  SameText,
  /// The reference keeps its old value, as it must to match the output of the
  /// old file.
  SameNumber,
};

/// Applies `changes` to `lines`, the lines of the test. `calls` are all its
/// FileCheck calls.
std::vector<FormattedCheckLine>
layOut(ArrayRef<StringRef> lines, ArrayRef<PlannedChecksOfFileCheckCall> calls,
       const LineChanges &changes, LineReferenceTarget target);

/// After other lines have come and gone, makes each `[[@LINE+1]]` of the plan's
/// checks point to the line that it did. The lines must have their old numbers.
void keepLineVariables(Lines &lines, const lit::RunPlan &plan);

} // namespace recheck::edits::mending
