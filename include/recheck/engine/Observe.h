// The first half of regenerating a test: run its RUN lines, and split their
// output into functions.
#pragma once

#include "recheck/engine/Planning.h"

#include <deque>

namespace recheck::engine {

/// The user's options that decide which RUN lines are generated, and how.
struct CheckGenerationOptions {
  /// The kind from `--kind`; null if the header or the output is to decide.
  const TestKind *testKind = nullptr;
  testfile::HeaderOptionUses checkOptions;
  /// Take a test although its checks are hand-written.
  bool adopt = false;
  /// Pass quietly over named files that have no header.
  bool updateOnly = false;
  /// The scripts' `--force-update`: take a test whose header names another
  /// script.
  bool forceUpdate = false;
};

/// Why checks are being written. This decides whether they must be exactly what
/// LLVM's `update_*_test_checks.py` would write.
enum class ReasonForWritingChecks {
  /// The test has a header. Its new checks must be those that LLVM's script
  /// would write, even where that skips a function.
  Update,
  /// The test is new or being adopted. It need not match a script's output, and
  /// every function must get checks.
  FirstChecks,
  /// The test has no header, but recheck runs under a script's name, and writes
  /// what that script would.
  FirstChecksAsScript,
};

/// How a test's checks are generated: the kind of test (IR, assembly, ...), the
/// options and the comment markers.
struct CheckGenerationSetup {
  std::string path;
  ReasonForWritingChecks mode = ReasonForWritingChecks::Update;
  /// The kind of test that follows from the script in the header, such as `asm`
  /// for update_llc_test_checks.py. It decides where in the file the checks go.
  const TestKind *testKind = nullptr;
  /// The kinds of test for RUN lines whose output is not of `testKind`, as when
  /// an IR test also runs llc.
  std::vector<const TestKind *> otherKinds;
  testfile::CheckOptions options;
  testfile::Quirks quirks;
  testfile::LineFilter filter;
  /// In the outputs, text that differs from run to run was replaced by marker
  /// words, which must become FileCheck regexes; see formats/Markers.h.
  bool hasMarkers = false;
  /// The comment marker that the test itself uses, if its language cannot tell
  /// from the file's name.
  std::string commentOfText;

  const languages::TestLanguage &language() const {
    return testKind->languageOf(path);
  }
  StringRef comment() const {
    return commentOfText.empty() ? language().comment(path) : commentOfText;
  }
  StringRef checkComment() const {
    return commentOfText.empty() ? language().checkComment(path)
                                 : commentOfText;
  }
};

struct TestWithOutputs {
  const TestEnvironment &env;
  CheckGenerationSetup setup;
  /// The test as it was given.
  testfile::TestFile file;
  Document document;
  /// The test's lines without the header, and with any `TEMPLATE:` block of an
  /// MC test expanded.
  Lines source;
  /// A template was expanded, so only the opening comments of `source` have the
  /// line numbers of `file`.
  bool isExpanded = false;

  /// The RUN lines as they were read, before they ran.
  lit::RunPlan plan;
  /// The run of the test. It has the outputs of `runs`, and of the hand-written
  /// RUN lines that read one of their prefixes.
  std::shared_ptr<exec::Runner> runner;
  /// The RUN lines that get generated checks. Their functions point into
  /// `units`.
  std::vector<GeneratedRunLine> runs;
  std::deque<merge::OutputUnits> units;
  std::deque<exec::OutputForFileCheck> markedOutputs;
  /// Where the checks go, for each `split-file` part that gets any.
  std::map<std::string, languages::CheckSlotPlacement> layouts;
  Diagnostics notes;

  /// Finds the checks in another version of the test, and their functions, in
  /// the same way as for `document`.
  Document read(const testfile::TestFile &version) const;
};

Diagnostic skipForLackOfRuns();

/// Runs the RUN lines that get generated checks, and splits their output into
/// functions. A test that is to be left alone gives `ErrorCode::Skipped` or
/// `ErrorCode::NotATest`.
Expected<std::shared_ptr<const TestWithOutputs>>
observe(const TestVersion &test, const CheckGenerationOptions &request,
        const TestEnvironment &env);

} // namespace recheck::engine
