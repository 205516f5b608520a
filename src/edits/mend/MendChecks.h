// The smallest edit of hand-written checks that makes them pass. It runs no
// RUN line and knows no tool: it needs only what FileCheck reads.
#pragma once

#include "recheck/filecheck/Match.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/testfile/Line.h"

namespace recheck::edits::mending {

/// One FileCheck call of a test, and its input.
struct FileCheckCallWithInput {
  filecheck::CallOptions call;
  StringRef input;
  /// The call's input with the tools from before the user's change.
  std::optional<StringRef> baseline;
};

struct MendedChecks {
  /// The mended test. An edited line keeps its number; a new or moved one has
  /// none. `Line::owner` is not set yet.
  Lines lines;
  /// The old line numbers of the checks that mending has moved.
  std::vector<unsigned> moved;
  Diagnostics warnings;
};

/// Edits the checks in `lines`, a check file numbered from 1, so that they
/// pass. `outputs` are all FileCheck calls that read the file, failing or not.
/// Returns nothing if all pass already. An error names the check that a person
/// must look at.
Expected<std::optional<MendedChecks>>
mendChecks(ArrayRef<Line> lines, ArrayRef<FileCheckCallWithInput> outputs,
           filecheck::Matcher &matcher);

} // namespace recheck::edits::mending
