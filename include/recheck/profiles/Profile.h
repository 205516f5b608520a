// A kind of test: the data that ties a language and an output format to one of
// LLVM's scripts.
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
  const lit::Command &compiler;
  StringRef output;
  /// A frontend stands at the start of the pipeline, or is the compiler.
  bool fromFrontend;
  /// What was asked for, whichever kinds take it.
  const testfile::CheckOptions &options;
};

struct Profile {
  /// As `--kind` spells it.
  StringLiteral name;
  StringLiteral script;
  /// The script's options beyond the common ones, in the order of its header.
  StringLiteral options = "";

  const languages::Language &language;
  const formats::OutputFormat &format;
  /// Whether this is the kind for a RUN line of a new test.
  bool (*fits)(const Sample &);

  /// The compiler whose RUN lines it takes, and another name for that.
  StringLiteral tool;
  StringLiteral toolAlias = "";
  /// The tool compiles a source that no other kind can lay out, and can tell on
  /// which line each function stands.
  bool isFrontend = false;
  /// If there are any, the tool counts only in files with these extensions.
  std::vector<StringLiteral> onlyExtensions;
  /// In a file with this extension, it lays out the checks of other kinds.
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

  std::vector<const testfile::Option *> acceptedOptions() const {
    return testfile::withCommonOptions(options);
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

  /// Each once.
  std::vector<StringRef> tools() const;
  bool isFrontend(const lit::Command &command) const;

private:
  ArrayRef<Profile> profiles;
};

} // namespace recheck::profiles
