#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

/// A stretch of the test with the RUN lines that check it: the whole file, or
/// one part of a `split-file` test.
class Section {
public:
  Section(const Setup &setup, ArrayRef<Line> lines, StringRef part,
          std::vector<Run> runs, testfile::OptionSpans optionSpans);
  Section(const Section &) = delete;

  /// Its runs by format. The format of `setup.profile` comes first.
  std::vector<std::vector<const Run *>> runsByFormat() const;

  const Setup &setup;
  std::string part;
  std::vector<Run> runs;
  /// Old and new.
  PrefixSet prefixes;
  languages::OldChecks oldChecks;
  testfile::OptionSpans optionSpans;
  languages::Context context;
  languages::Outline outline;
};

using Sections = std::deque<Section>;

/// The stretch of `lines` that gets the checks of the runs with `part`. That of
/// the nameless part ends where the first of the others begins.
ArrayRef<Line> linesOfPart(ArrayRef<Line> lines, StringRef part,
                           ArrayRef<Run> runs);

/// The sections point into `setup` and `lines`, and come in the order of the
/// file. They have no outlines yet.
Expected<Sections> divide(const Setup &setup, ArrayRef<Line> lines,
                          ArrayRef<Run> runs);

} // namespace recheck::engine
