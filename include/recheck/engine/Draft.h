// Writes the checks into a test's source, and adds the header and the footer.
// The result is a *draft*, which FileCheck has yet to pass.
#pragma once

#include "recheck/engine/Proposal.h"
#include "recheck/engine/Section.h"

namespace recheck::engine {

/// The source, RUN lines and options from which checks are drafted. An edit may
/// change this input first.
struct InputForGeneratingChecks {
  CheckGenerationSetup setup;
  /// The source without the header. Lines keep their numbers.
  Lines lines;
  std::vector<GeneratedRunLine> runs;
  Diagnostics notes;
  /// The line numbers of removed checks that the user has already been told
  /// about, and that need no further warning; see `Proposal::Details`.
  llvm::DenseSet<unsigned> accountedFor;
};

/// Writes versions of a test with generated checks in place of the old ones.
class RegeneratedTestDrafter {
public:
  /// Makes a drafter, and works out where in the source the checks go.
  /// `observed` and `piece` must outlive the drafter, and the lines must not
  /// change meanwhile. Notes about those places are added to `notes`.
  static Expected<RegeneratedTestDrafter>
  create(const TestWithOutputs &observed, const InputForGeneratingChecks &piece,
         Diagnostics &notes);

  /// The sections of the test that get checks. A caller may give the sections'
  /// RUN lines other prefixes between drafts.
  TestSections &sections() { return parts; }
  const TestSections &sections() const { return parts; }

  /// The generated RUN lines of all sections, in the order of the file.
  std::vector<GeneratedRunLine> runs() const;

  /// The functions for which a place to write checks was found in the source.
  std::set<CheckedUnitId> placedUnits() const;

  /// Writes the whole new test: header, source, checks and footers.
  Expected<Document> draft(formats::DeparturesFromScript repairs) const;

private:
  RegeneratedTestDrafter(const CheckGenerationSetup &setup,
                         ArrayRef<Line> lines, TestSections sections)
      : setup(setup), lines(lines), parts(std::move(sections)) {}

  Lines makeHeader() const;

  const CheckGenerationSetup &setup;
  ArrayRef<Line> lines;
  TestSections parts;
};

/// Replaces the header of `lines` by that of `draft`, and rebuilds the footers
/// that list the unused prefixes.
void renewHeaderAndFooter(Lines &lines, const Document &draft,
                          const OriginOfGeneratedChecks &generation);

} // namespace recheck::engine
