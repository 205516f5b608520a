// The first step: run the compilers, and learn all that the others need.
#pragma once

#include "recheck/engine/Planning.h"

#include <deque>

namespace recheck::engine {

/// What the user asked for that bears on what is run and read.
struct Request {
  /// Null if the header or the output is to decide.
  const Profile *profile = nullptr;
  testfile::OptionUses checkOptions;
  /// Take a test although its checks are hand-written.
  bool adopt = false;
  /// Pass quietly over named files that have no header.
  bool updateOnly = false;
  /// Under a script's name: take a test whose header names another.
  bool forceUpdate = false;
};

/// Why checks are being written, which decides how closely we follow a script.
enum class Occasion {
  /// The test has a header, so it keeps to its script's bytes and gaps.
  Update,
  /// It is new or being adopted. There are no bytes to match, and every
  /// function must get checks.
  FirstChecks,
  /// It has no header, but we stand in for a script, and give what that would.
  FirstChecksAsScript,
};

/// What is settled about a test once its compilers have run.
struct Setup {
  std::string path;
  Occasion occasion = Occasion::Update;
  /// The kind that the header names, which lays out the file.
  const Profile *profile = nullptr;
  /// The kinds of its other RUN lines.
  std::vector<const Profile *> otherProfiles;
  testfile::CheckOptions options;
  testfile::Quirks quirks;
  testfile::LineFilter filter;
  /// Outputs have markers, which must become patterns.
  bool hasMarkers = false;
  /// From `Language::commentIn`.
  std::string commentOfText;

  const languages::Language &language() const {
    return profile->languageOf(path);
  }
  StringRef comment() const {
    return commentOfText.empty() ? language().comment(path) : commentOfText;
  }
  StringRef checkComment() const {
    return commentOfText.empty() ? language().checkComment(path)
                                 : commentOfText;
  }
};

struct Observed {
  const Workbench &bench;
  Setup setup;
  /// The test as it was given.
  testfile::TestFile file;
  Document document;
  /// Its lines without the header, and with any template expanded.
  Lines source;
  /// A template was expanded, so only the opening comments of `source` have the
  /// line numbers of `file`.
  bool isExpanded = false;

  /// The RUN lines as they were read, before they ran.
  lit::Plan plan;
  /// Has the outputs of `runs`, and of the hand-written RUN lines that read one
  /// of their prefixes.
  std::shared_ptr<exec::Runner> runner;
  /// The RUN lines to generate for, and what their units point into.
  std::vector<Run> runs;
  std::deque<merge::Units> units;
  std::deque<exec::Output> markedOutputs;
  /// For each part that gets checks.
  std::map<std::string, languages::Layout> layouts;
  Diagnostics notes;

  /// Reads a version of the test, as `document` was read.
  Document read(const testfile::TestFile &version) const;
};

Diagnostic skipForLackOfRuns();

/// A test that is to be left alone gives `Code::Skipped` or `Code::NotATest`.
Expected<std::shared_ptr<const Observed>>
observe(const Test &test, const Request &request, const Workbench &bench);

} // namespace recheck::engine
