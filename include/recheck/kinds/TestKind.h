// A kind of test: the data that ties a language to an output format, and both
// to one of LLVM's scripts if there is one.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::kinds {

/// Which RUN lines one of LLVM's scripts generates checks for. A script only
/// looks at their text, split at each `|`.
struct RulesForChoosingRunLines {
  /// Where in a pipeline the script looks for its tool.
  enum class Stage { Only, First, Last } toolStage = Stage::Only;
  /// The line may start with `not`.
  bool takesNot = false;
  /// The script takes the first branch of a line that starts with `%if`.
  bool takesFirstBranch = false;
  /// The script misses a tool whose name is followed by a tab.
  bool needsSpaceAfterTool = false;
  /// `--tool` replaces the script's usual tool. Other scripts take both.
  bool toolOptionReplaces = false;
  /// The texts, such as `%clang_cc1 `, with one of which the RUN line must
  /// start. Empty if any start will do.
  std::vector<StringLiteral> starts;
};

/// What a RUN line printed, and what else helps to tell its kind of test.
struct OutputForKindDetection {
  /// The command that printed the output. Its role is empty if it is no
  /// compiler that we know.
  const lit::Command &compiler;
  StringRef output;
  /// The path and the text of the test.
  StringRef path;
  StringRef source;
  /// A frontend such as clang printed the output, or is the first command of
  /// the pipeline.
  bool fromFrontend;
  /// The test is a program in another language than LLVM's own.
  bool isOtherLanguage;
  /// The options of the command line and the header.
  const testfile::CheckOptions &options;
};

/// Whether the test's source is a program in some language other than LLVM IR,
/// MIR, MLIR and assembly, such as Fortran, D or Rust.
bool isInOtherLanguage(StringRef path, StringRef text);

struct TestKind {
  /// The kind's name, as `--kind` spells it.
  StringLiteral name;
  /// The update script that such a test's header names; empty for a kind of
  /// test that only recheck generates.
  StringLiteral script = "";
  /// The options that the update script takes beyond those of all scripts, in
  /// the order in which it writes them in a header. For a kind of test without
  /// a script: every option of LLVM's scripts that applies to it.
  StringLiteral options = "";
  /// The options of recheck's own that have no effect on this kind of test.
  StringLiteral ineffectiveOptions = "";

  const languages::TestLanguage &language;
  const formats::OutputFormat &format;
  /// Whether a RUN line's output belongs to this kind of test. The first kind
  /// that accepts the output is used.
  bool (*fits)(const OutputForKindDetection &);
  /// This kind of test fits nearly all output. So it is tried last, and only in
  /// a new test or when `--kind` asks for it.
  bool isFallback = false;

  /// This kind of test places the checks in a source whose language no other
  /// kind can read, such as Fortran.
  bool laysOutOtherLanguages = false;

  /// The compiler, such as `llc`, for whose RUN lines LLVM's update script
  /// generates checks, and a second name that the script accepts for it.
  StringLiteral tool = "";
  StringLiteral toolAlias = "";
  /// The tool is a frontend such as clang, which has to be asked on which line
  /// of the source each function stands.
  bool isFrontend = false;
  /// The extensions of the frontend's sources. In such a file, an unknown tool
  /// counts as a frontend.
  std::vector<StringLiteral> sourceExtensions;
  /// A RUN line that calls `tool` is of this kind of test only in a file with
  /// one of these extensions, such as `.s` for llvm-mc. Empty if any file will
  /// do.
  std::vector<StringLiteral> onlyExtensions;
  /// In a file with this extension, such as `.mir`, this kind decides where the
  /// checks of all kinds go. One of recheck's own kinds does so even if no RUN
  /// line is of that kind.
  StringLiteral ownExtension = "";
  /// The lit suites of files with `ownExtension` give FileCheck
  /// `--enable-var-scope`.
  bool scopesVariables = false;

  /// Other source languages that the tool reads, by extension: clang also
  /// compiles `.ll`.
  std::vector<std::pair<StringLiteral, const languages::TestLanguage *>>
      otherLanguages;

  RulesForChoosingRunLines runLines;
  /// The RUN lines that the script of later releases takes; see
  /// `Quirks::laterRunLines`.
  std::optional<RulesForChoosingRunLines> laterRunLines;
  testfile::ScriptQuirks quirks;
  /// A second format that the script writes, for the commands that
  /// `writesSecondFormat` accepts: the llc script writes MIR for `-stop-after`.
  const formats::OutputFormat *secondFormat = nullptr;
  bool (*writesSecondFormat)(const lit::Command &,
                             const testfile::Quirks &) = nullptr;
  /// An output format that LLVM's update script cannot handle, as
  /// update_cc_test_checks.py cannot handle assembly. A RUN line that prints
  /// this format gets the kind of test that fits its output instead.
  const formats::OutputFormat *givesUpOn = nullptr;

  const RulesForChoosingRunLines &
  rulesFor(const testfile::Quirks &release) const {
    return release.laterRunLines && laterRunLines ? *laterRunLines : runLines;
  }
  const languages::TestLanguage &languageOf(StringRef path) const;

  bool isOwn() const { return script.empty(); }

  std::vector<const testfile::HeaderOptionSpec *> acceptedOptions() const {
    return isOwn() ? testfile::optionsNamed(options)
                   : testfile::withCommonOptions(options);
  }
};

/// All kinds of test. If a new test has RUN lines of several, the kind that
/// comes first here decides where checks go.
class TestKindCatalog {
public:
  explicit TestKindCatalog(ArrayRef<TestKind> profiles) : profiles(profiles) {
    assert(!profiles.empty() && "the first profile is the default");
  }

  ArrayRef<TestKind> all() const { return profiles; }

  /// These find a kind by its script or its name, and give null for an unknown
  /// one. `.py` is optional.
  const TestKind *findScript(StringRef script) const;
  const TestKind *findKind(StringRef name) const;

  /// Whether we can regenerate a test with this header.
  bool knows(const testfile::Header &header) const;
  /// The options that a header records. `knows` must hold for the header.
  Expected<testfile::HeaderOptionUses>
  optionsIn(const testfile::Header &header) const;

  /// The options that a test's header records. A test without a header that we
  /// know has the defaults.
  Expected<testfile::CheckOptions> recordedOptions(StringRef test) const;

  /// The compilers of all kinds, each listed once.
  std::vector<StringRef> tools() const;
  bool isFrontend(const lit::Command &command) const;
  /// Whether the lit suites of tests with the extension of `path` give
  /// FileCheck `--enable-var-scope`, as MLIR's do.
  bool usuallyScopesVariables(StringRef path) const;
  bool isFrontendSource(StringRef path) const;

private:
  ArrayRef<TestKind> profiles;
};

} // namespace recheck::kinds
