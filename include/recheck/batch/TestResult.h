#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::batch {

struct TestResult {
  enum class Status {
    /// Not a test of ours; worth no word.
    Ignored,
    Skipped,
    Unchanged,
    /// There may still be errors, about hand-written checks.
    Changed,
    Failed,
  };

  std::string path;
  Status status = Status::Failed;
  std::string skipReason;
  Diagnostics diagnostics;
  /// The paths of the compilers that ran.
  std::vector<std::string> compilers;
  /// If they were asked for.
  std::vector<std::string> commands;
  /// The hand-written lines that were mended, or would be.
  std::vector<engine::LineEdit> mends;
  /// The user has held back some of its changes, or all.
  bool holdsBack = false;
};

} // namespace recheck::batch
