// Plans prefixes for the RUN lines of one test.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/engine/Propose.h"
#include "recheck/merge/PrefixChooser.h"
#include "recheck/merge/PrefixNames.h"

namespace recheck::edits {

using engine::GeneratedRunLine;
using engine::TestSection;
using engine::TestSections;
using merge::PrefixWithRunLines;
using merge::RunLinesWithEqualOutput;
using merge::RunSet;

/// The prefixes of each of `PrefixPlanner::runs`.
using PrefixLists = std::vector<std::vector<std::string>>;

class PrefixPlanner {
public:
  /// How much RUN lines may share their checks. Each value allows less than the
  /// one before, to avoid a way in which the scripts' checks of globals can
  /// fail.
  enum class PrefixSharing {
    Full,
    /// Each distinct output also has a prefix of its own, which takes its
    /// checks of globals.
    OwnPrefix,
    /// As `OwnPrefix`, and the prefixes' sets of RUN lines nest, so a RUN line
    /// that reads the use of a capture also reads its definition.
    Nested,
    /// Each distinct output has only a prefix of its own.
    None,
  };

  struct Plan {
    PrefixLists lists;
    /// The prefixes that may be dropped from the RUN lines if they get no
    /// checks.
    PrefixSet optional;
  };

  /// Makes a planner for the RUN lines of `sections`, whose `outline`s must be
  /// set. If `chosen` is set, only those functions affect the plan.
  static Expected<PrefixPlanner>
  create(const engine::TestWithOutputs &observed, ArrayRef<Line> lines,
         TestSections &sections, const UpdateOptions &options,
         const engine::UnitSet *chosen = nullptr);

  /// The RUN lines whose prefixes may change.
  ArrayRef<GeneratedRunLine *> runs() const { return members; }

  Plan plan(const PrefixLists &current, PrefixSharing sharing) const;

  /// For `--split-prefixes`: the RUN lines' present prefixes, and after those a
  /// narrower one wherever they conflict.
  PrefixLists split() const;

private:
  /// RUN lines that may share prefixes.
  struct RunLineGroup {
    /// The group's RUN lines, as indices of `members`.
    std::vector<size_t> runs;
    RunLinesWithEqualOutput agreement;
    /// The sets of RUN lines whose outputs are identical; empty for an output
    /// format without globals.
    std::vector<RunLinesWithEqualOutput::Group> sameOutput;
    bool wholeOutput = false;
    std::vector<merge::OptionWords> options;
    std::vector<merge::CustomaryPrefixName> customary;
  };

  Error addGroup(ArrayRef<GeneratedRunLine *> runs, const TestSection &section,
                 const engine::UnitSet *chosen);
  void readSource(ArrayRef<Line> lines, const TestSections &sections,
                  const lit::RunPlan &plan);
  bool isPinned(StringRef prefix) const;
  bool canBeNew(StringRef prefix) const;
  std::vector<PrefixWithRunLines>
  oldPrefixesOf(const RunLineGroup &group, const PrefixLists &current) const;
  RunLinesWithEqualOutput agreementFor(const RunLineGroup &group,
                                       PrefixSharing sharing) const;
  std::vector<merge::ChosenSharedPrefix>
  chooseFor(const RunLineGroup &group, ArrayRef<PrefixWithRunLines> old,
            const merge::PrefixNamer &namer, PrefixSharing sharing) const;
  merge::PrefixNamer namerFor(const RunLineGroup &group,
                              ArrayRef<PrefixWithRunLines> old) const;
  /// Chooses a group's prefixes, in their order on a RUN line. Adds those that
  /// may stay unused to `planned.optional`.
  std::vector<PrefixWithRunLines> prefixesFor(const RunLineGroup &group,
                                              const PrefixLists &current,
                                              PrefixSharing sharing,
                                              Plan &planned) const;
  void planFor(const RunLineGroup &group, const PrefixLists &current,
               PrefixSharing sharing, Plan &planned) const;

  /// The value of `--max-prefixes`; 0 for the default.
  unsigned maxPrefixes = 0;
  std::vector<GeneratedRunLine *> members;
  std::vector<RunLineGroup> groups;
  /// The test without its generated checks.
  std::string source;
  /// The prefixes of the FileCheck calls whose prefixes the planner may not
  /// change.
  PrefixSet foreign;
  /// Those prefixes of `foreign` that get generated checks for another kind of
  /// output. RUN lines that print plain text or a report cannot share these.
  PrefixSet ofFixedRuns;
  /// The words that cannot be new prefixes, since FileCheck would then take
  /// some other text of the test for a directive.
  PrefixSet reserved;
};

} // namespace recheck::edits
