// Fills the outlines with checks, and frames the result.
#pragma once

#include "recheck/engine/Proposal.h"
#include "recheck/engine/Section.h"

namespace recheck::engine {

/// What checks are drafted from. An edit may change it first.
struct DraftInput {
  Setup setup;
  /// The source without the header. Lines keep their numbers.
  Lines lines;
  std::vector<Run> runs;
  Diagnostics notes;
  /// As in `Proposal`.
  llvm::DenseSet<unsigned> accountedFor;
};

class Drafter {
public:
  /// Both must outlive the drafter, and the lines must not change meanwhile.
  /// What the layouts have to say goes to `notes`.
  static Expected<Drafter> create(const Observed &observed,
                                  const DraftInput &piece, Diagnostics &notes);

  /// The prefixes of their runs may be changed between drafts.
  Sections &sections() { return parts; }
  const Sections &sections() const { return parts; }

  /// All runs, in the order of the RUN lines.
  std::vector<Run> runs() const;

  /// The units that have a slot.
  std::set<UnitId> placedUnits() const;

  /// The whole new test.
  Expected<Document> draft(formats::Repairs repairs) const;

private:
  Drafter(const Setup &setup, ArrayRef<Line> lines, Sections sections)
      : setup(setup), lines(lines), parts(std::move(sections)) {}

  Lines makeHeader() const;

  const Setup &setup;
  ArrayRef<Line> lines;
  Sections parts;
};

/// Gives `lines` the header of `draft`, and footers for just those prefixes
/// that have no check in them.
void renewHeaderAndFooter(Lines &lines, const Document &draft,
                          const Generation &generation);

} // namespace recheck::engine
