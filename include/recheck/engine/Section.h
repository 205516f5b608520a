#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

/// A stretch of the test with the RUN lines that check it: the whole file, or
/// one part of a `split-file` test.
class TestSection {
public:
  TestSection(const CheckGenerationSetup &setup, ArrayRef<Line> lines,
              StringRef part, std::vector<GeneratedRunLine> runs,
              testfile::UtcArgsByLine optionSpans);
  TestSection(const TestSection &) = delete;

  /// The section's RUN lines, grouped by the format of their output. The format
  /// of the test's primary kind comes first.
  std::vector<std::vector<const GeneratedRunLine *>> runsByFormat() const;

  const CheckGenerationSetup &setup;
  std::string part;
  std::vector<GeneratedRunLine> runs;
  /// The prefixes that the section's RUN lines have, before or after the
  /// change.
  PrefixSet prefixes;
  languages::OldChecks oldChecks;
  testfile::UtcArgsByLine optionSpans;
  languages::SourceWithChecks context;
  languages::SourceWithCheckSlots outline;
};

using TestSections = std::deque<TestSection>;

/// The lines of the `split-file` part called `part`. For the empty name, the
/// lines above the first part that one of `runs` checks.
ArrayRef<Line> linesOfPart(ArrayRef<Line> lines, StringRef part,
                           ArrayRef<GeneratedRunLine> runs);

/// Cuts a test into the sections that get checks, in the order of the file. The
/// sections point into `setup` and `lines`. Their `outline`, which says where
/// the checks go, is still empty.
Expected<TestSections> divide(const CheckGenerationSetup &setup,
                              ArrayRef<Line> lines,
                              ArrayRef<GeneratedRunLine> runs);

} // namespace recheck::engine
