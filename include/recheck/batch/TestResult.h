#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::batch {

struct TestResult {
  enum class Status {
    /// The file is not a test that recheck handles, and gets no message.
    Ignored,
    Skipped,
    Unchanged,
    /// The test was updated, or would be. Its hand-written checks may still
    /// have errors.
    Changed,
    Failed,
  };

  std::string path;
  Status status = Status::Failed;
  std::string skipReason;
  Diagnostics diagnostics;
  /// The paths of the compilers that ran.
  std::vector<std::string> compilers;
  /// The commands that ran, if the user gave `-v`.
  std::vector<std::string> commands;
  /// The hand-written lines that were mended, or would be.
  std::vector<engine::LineEdit> mends;
  /// With a baseline: the output that has changed although no check has.
  std::vector<engine::LineEdit> unnoticed;
  /// `--accept` or a review has held back some or all of the test's changes.
  bool holdsBack = false;
};

} // namespace recheck::batch
