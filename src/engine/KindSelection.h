// Which RUN lines get generated checks, and of which kind.
//
// In a test with a script's header, those are the RUN lines that the script
// takes; the others have hand-written checks. Where recheck goes further, as in
// a new test that runs both opt and llc, `--generate` records it.
//
// In a test with recheck's own header, they are the RUN lines that print MLIR
// or translate it. The text kind would fit any RUN line, so its lines are
// always recorded by `--generate`.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

struct TestKindSelectionRequest {
  const TestVersion &test;
  const TestEnvironment &env;
  const testfile::CheckOptions &options;
  const testfile::Quirks &quirks;
  /// The kind of test that the header or the command line names, or null.
  const TestKind *testKind = nullptr;
  bool hasOwnHeader = false;
  /// The test has no checks yet.
  bool isNew = false;
  /// Generate checks for every RUN line that can have them, as in a new test.
  bool takeAll = false;
  /// Take only RUN lines of `testKind`.
  bool onlyThatKind = false;
};

struct KindSelection {
  /// The kinds of the RUN lines. The first decides where checks go.
  std::vector<const TestKind *> testKinds;
  /// The RUN lines to generate checks for. Their outputs are not yet split into
  /// functions.
  std::vector<GeneratedRunLine> runs;
  /// The user chose one of recheck's own kinds against what the output looks
  /// like, as with `--kind text` on IR. The header must then record it.
  bool overrulesOutput = false;
};

/// Chooses the RUN lines that get generated checks, and the kind of each. It
/// runs the candidates, since only their output tells the kinds apart.
Expected<KindSelection> selectRuns(const TestKindSelectionRequest &request,
                                   exec::Runner &runner,
                                   Diagnostics &diagnostics);

/// The value of `--generate` that makes a later update select `runs` again.
std::vector<std::string> prefixesToRecord(ArrayRef<GeneratedRunLine> runs);

} // namespace recheck::engine
