// Which RUN lines get generated checks, and of which kind (IR, assembly, ...).
//
// If the test's header names one of LLVM's update scripts, those are the RUN
// lines that the script would handle; the others have hand-written checks.
// Where recheck handles more, as in a new test that runs both opt and llc, it
// lists their prefixes under `--generate` in the header.
//
// If the header names recheck, they are the RUN lines that print MLIR or
// translate it. Plain-text checks would fit any RUN line, so the RUN lines that
// get those are always listed under `--generate`.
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
  /// The kinds of output (IR, assembly, ...) that the RUN lines print. The
  /// first decides where checks go.
  std::vector<const TestKind *> testKinds;
  /// The RUN lines to generate checks for. Their outputs are not yet split into
  /// functions.
  std::vector<GeneratedRunLine> runs;
  /// `--kind` has overridden what the output looks like, as with `--kind text`
  /// on IR. The header must then record that option.
  bool overrulesOutput = false;
};

/// Chooses the RUN lines that get generated checks, and the kind of checks (IR,
/// assembly, ...) for each. It runs the candidates, since only their output
/// tells the kinds apart.
Expected<KindSelection> selectRuns(const TestKindSelectionRequest &request,
                                   exec::Runner &runner,
                                   Diagnostics &diagnostics);

/// The value of `--generate` that makes a later update select `runs` again.
std::vector<std::string> prefixesToRecord(ArrayRef<GeneratedRunLine> runs);

} // namespace recheck::engine
