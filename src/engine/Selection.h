// Which RUN lines get generated checks, and of which kind.
//
// In a test with a header, those that its script takes: the others have checks
// that someone wrote by hand. Where we go further, as in a new test that runs
// two compilers, `--generate` records it.
//
// Our own header stands for the RUN lines whose output is of a kind of our own.
// A last resort would take any line, so its lines are always recorded.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

struct SelectionRequest {
  const Test &test;
  const Workbench &bench;
  const testfile::CheckOptions &options;
  const testfile::Quirks &quirks;
  /// From the header or the command line; null if neither names one.
  const Profile *profile = nullptr;
  bool hasOwnHeader = false;
  /// It has no checks that could be replaced.
  bool isNew = false;
  /// Take every RUN line that we can, as for a new test.
  bool takeAll = false;
  /// Take only RUN lines of `profile`.
  bool onlyThatKind = false;
};

struct Selection {
  /// The kind that lays out the file comes first.
  std::vector<const Profile *> profiles;
  /// With their outputs, but no units yet.
  std::vector<Run> runs;
  /// The first kind is one of our own that the output would not get.
  bool overrulesOutput = false;
};

/// Runs the candidates, since only output tells the kinds apart.
Expected<Selection> selectRuns(const SelectionRequest &request,
                               exec::Runner &runner, Diagnostics &diagnostics);

/// The value of `--generate` that makes a later update select `runs` again.
std::vector<std::string> prefixesToRecord(ArrayRef<Run> runs);

} // namespace recheck::engine
