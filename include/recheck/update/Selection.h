// Which RUN lines get generated checks, and of which kind.
//
// In a test with a header, those that its script takes: the others have checks
// that someone wrote by hand. Where we go further, as in a new test that runs
// both `opt` and `llc`, `--generate` records it.
#pragma once

#include "recheck/kinds/Kind.h"
#include "recheck/update/Settings.h"

namespace recheck {

struct SelectionRequest {
  const lit::Plan &plan;
  StringRef path;
  StringRef text;
  const CheckOptions &options;
  const Format &format;
  const Settings &settings;
  /// From the header or the command line.
  std::optional<KindId> kind;
  /// Take every RUN line that we can, as for a new test.
  bool takeAll = false;
  /// Take only RUN lines of `kind`.
  bool onlyThatKind = false;
};

struct Selection {
  KindId fileKind;
  /// With their outputs, but no units yet.
  std::vector<Run> runs;
};

/// Runs the candidates, since only output tells some kinds apart.
Expected<Selection> selectRuns(const SelectionRequest &request,
                               exec::Runner &runner, Diagnostics &diagnostics);

/// Whether FileCheck takes its checks from the test itself.
bool checksThisTest(const lit::CheckRun &run);

/// The value of `--generate` that makes a later update select `runs` again.
std::vector<std::string> prefixesToRecord(ArrayRef<const Run *> runs);

} // namespace recheck
