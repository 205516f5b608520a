#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// What is settled about a test once its compilers have run.
struct TestSetup {
  std::string path;
  const Kind *kind = nullptr;
  CheckOptions options;
  Format format;
  LineFilter filter;
  /// The source without header and footer.
  Lines lines;
  bool fresh = false;
  /// We run under a script's name.
  bool asScript = false;
  /// The old checks are what a merge left, so they may never have passed.
  bool hadConflicts = false;
  /// Update this function only; empty for all.
  std::string onlyFunction;
  exec::Runner *runner = nullptr;
  WorkerPool *pool = nullptr;

  /// Then a test without a header gets no more than the script would give it.
  bool mimicsScript() const { return asScript && fresh; }

  StringRef comment() const { return commentMarker(kind->traits.id, path); }
};

/// A stretch of the test with the RUN lines that check it: the whole file, or
/// one part of a `split-file` test.
class Section {
public:
  /// Sections point into `setup`. They come in the order of the file.
  static Expected<std::vector<std::unique_ptr<Section>>>
  divide(const TestSetup &setup, std::vector<Run> runs);

  Section(const TestSetup &setup, ArrayRef<Line> lines, std::vector<Run> runs,
          OptionSpans optionSpans);

  /// Gives each run its units. Functions that only we can find are left out,
  /// with a note, unless they are wanted.
  Error split(const TestSetup &setup, Diagnostics &diagnostics);

  std::vector<Run> runs;
  /// Old and new.
  PrefixSet prefixes;
  ExistingChecks existing;
  OptionSpans optionSpans;
  Context context;
  Outline outline;
};

using Sections = std::vector<std::unique_ptr<Section>>;

/// Dissolves the sections, so that the source or the prefixes can be edited.
std::vector<Run> takeRuns(Sections &sections);

} // namespace recheck
