// A kind of test: the data that ties a language to an output format, and both
// to one of LLVM's scripts if there is one.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::profiles {

/// Which RUN lines a script takes. It looks at their text, split at each `|`.
struct RunLineRules {
  /// Where in a pipeline it looks for its tool.
  enum class Stage { Only, First, Last } toolStage = Stage::Only;
  /// The line may start with `not`.
  bool takesNot = false;
  /// It takes the first branch of a line that starts with `%if`.
  bool takesFirstBranch = false;
  /// It misses a tool whose name a tab follows.
  bool needsSpaceAfterTool = false;
  /// `--tool` replaces the usual tool, where for others it adds one.
  bool toolOptionReplaces = false;
  /// If there are any, the line must start with one of these, and not with the
  /// name of the tool.
  std::vector<StringLiteral> starts;
};

/// What a RUN line printed.
struct Sample {
  /// Its role is empty if no kind knows its name.
  const lit::Command &compiler;
  StringRef output;
  /// The test.
  StringRef path;
  StringRef source;
  /// A frontend stands at the start of the pipeline, or is the compiler.
  bool fromFrontend;
  /// What was asked for, whichever kinds take it.
  const testfile::CheckOptions &options;
};

struct Profile {
  /// As `--kind` spells it.
  StringLiteral name;
  /// Empty for a kind of our own, whose header names recheck.
  StringLiteral script = "";
  /// The script's options beyond the common ones, in the order of its header.
  /// A kind of our own lists all that it takes of the scripts' options.
  StringLiteral options = "";
  /// Those of recheck's own options that have no effect on this kind.
  StringLiteral idleOptions = "";

  const languages::Language &language;
  const formats::OutputFormat &format;
  /// Whether the output is of this kind. The first kind that fits gets it.
  bool (*fits)(const Sample &);
  /// It fits nearly all output, so it comes after every other kind, and only in
  /// a new test or when it is asked for.
  bool isLastResort = false;

  /// The compiler whose RUN lines the script takes, and another name for that.
  StringLiteral tool = "";
  StringLiteral toolAlias = "";
  /// The tool compiles a source that no other kind can lay out, and can tell on
  /// which line each function stands.
  bool isFrontend = false;
  /// The extensions of such sources. In them, an unknown tool is a frontend.
  std::vector<StringLiteral> sourceExtensions;
  /// If there are any, the tool counts only in files with these extensions.
  std::vector<StringLiteral> onlyExtensions;
  /// In a file with this extension, it lays out the checks of other kinds. A
  /// kind of our own does so even if no RUN line is of that kind.
  StringLiteral ownExtension = "";

  /// The tool can read these other languages too, which it knows by extension.
  std::vector<std::pair<StringLiteral, const languages::Language *>>
      otherLanguages;

  RunLineRules runLines;
  /// What later releases take instead; see `Quirks::laterRunLines`.
  std::optional<RunLineRules> laterRunLines;
  testfile::ScriptQuirks quirks;
  /// A second format that the script writes, for the commands that this
  /// accepts.
  const formats::OutputFormat *secondFormat = nullptr;
  bool (*writesSecondFormat)(const lit::Command &,
                             const testfile::Quirks &) = nullptr;
  /// The script gives up if its tool prints this, so the output decides.
  const formats::OutputFormat *givesUpOn = nullptr;

  const RunLineRules &rulesFor(const testfile::Quirks &release) const {
    return release.laterRunLines && laterRunLines ? *laterRunLines : runLines;
  }
  const languages::Language &languageOf(StringRef path) const;

  bool isOwn() const { return script.empty(); }

  std::vector<const testfile::Option *> acceptedOptions() const {
    return isOwn() ? testfile::optionsNamed(options)
                   : testfile::withCommonOptions(options);
  }
};

/// The kinds that a run of recheck knows. In a new test with several, the one
/// that comes first here lays out the file.
class Catalog {
public:
  explicit Catalog(ArrayRef<Profile> profiles) : profiles(profiles) {
    assert(!profiles.empty() && "the first profile is the default");
  }

  ArrayRef<Profile> all() const { return profiles; }

  /// These give null for an unknown name. `.py` is optional.
  const Profile *findScript(StringRef script) const;
  const Profile *findKind(StringRef name) const;

  /// Whether we can regenerate a test with this header.
  bool knows(const testfile::Header &header) const;
  /// What it records. We must know it.
  Expected<testfile::OptionUses>
  optionsIn(const testfile::Header &header) const;

  /// The same, applied. A test without a header that we know has the defaults.
  Expected<testfile::CheckOptions> recordedOptions(StringRef test) const;

  /// Each once.
  std::vector<StringRef> tools() const;
  bool isFrontend(const lit::Command &command) const;
  bool isFrontendSource(StringRef path) const;

private:
  ArrayRef<Profile> profiles;
};

} // namespace recheck::profiles
