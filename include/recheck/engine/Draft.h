// Writes the checks into a test's source, and adds the header and the footer.
// The result is a *draft*, which FileCheck has yet to pass.
#pragma once

#include "recheck/engine/Proposal.h"
#include "recheck/engine/Section.h"

namespace recheck::engine {

/// What checks are drafted from. An edit may change it first.
struct DraftInput {
  GenerationSetup setup;
  /// The source without the header. Lines keep their numbers.
  Lines lines;
  std::vector<GeneratedRunLine> runs;
  Diagnostics notes;
  /// The numbers of removed checks that the user has been told of; see
  /// `Proposal::Details`.
  llvm::DenseSet<unsigned> accountedFor;
};

class CheckDrafter {
public:
  /// `observed` and `piece` must outlive the drafter, and the lines must not
  /// change meanwhile. Notes about where checks go are added to `notes`.
  static Expected<CheckDrafter> create(const TestWithOutputs &observed,
                                       const DraftInput &piece,
                                       Diagnostics &notes);

  /// A caller may give the sections' RUN lines other prefixes between drafts.
  TestSections &sections() { return parts; }
  const TestSections &sections() const { return parts; }

  /// All runs, in the order of the RUN lines.
  std::vector<GeneratedRunLine> runs() const;

  /// The functions for whose checks the source has a place.
  std::set<CheckedUnitId> placedUnits() const;

  /// The whole new test.
  Expected<Document> draft(formats::DeparturesFromScript repairs) const;

private:
  CheckDrafter(const GenerationSetup &setup, ArrayRef<Line> lines,
               TestSections sections)
      : setup(setup), lines(lines), parts(std::move(sections)) {}

  Lines makeHeader() const;

  const GenerationSetup &setup;
  ArrayRef<Line> lines;
  TestSections parts;
};

/// Gives `lines` the header of `draft`, and footers for just those prefixes
/// that have no check in them.
void renewHeaderAndFooter(Lines &lines, const Document &draft,
                          const InputsOfGeneratedChecks &generation);

} // namespace recheck::engine
