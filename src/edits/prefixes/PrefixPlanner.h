// Plans prefixes for the RUN lines of one test.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/engine/Propose.h"
#include "recheck/merge/PrefixChooser.h"
#include "recheck/merge/PrefixNames.h"

namespace recheck::edits {

using engine::Run;
using engine::Section;
using engine::Sections;
using merge::Agreement;
using merge::NamedPrefix;
using merge::RunSet;

/// The prefixes of each of `PrefixPlanner::runs`.
using PrefixLists = std::vector<std::vector<std::string>>;

class PrefixPlanner {
public:
  /// Each step gives up some sharing, to steer clear of a way in which the
  /// scripts' rules for globals can go wrong.
  enum class Sharing {
    Full,
    /// Each distinct output has a prefix of its own, to take its globals.
    OwnPrefix,
    /// Also, prefixes nest, so whoever uses a capture has seen its definition.
    Nested,
    /// That own prefix is the only one.
    None,
  };

  struct Plan {
    PrefixLists lists;
    /// The prefixes that could go if they get no checks.
    PrefixSet optional;
  };

  /// The sections must have their outlines. With `chosen`, the other units do
  /// not count.
  static Expected<PrefixPlanner>
  create(const engine::Observed &observed, ArrayRef<Line> lines,
         Sections &sections, const UpdateOptions &options,
         const engine::UnitSet *chosen = nullptr);

  /// The runs whose prefixes may change.
  ArrayRef<Run *> runs() const { return members; }

  Plan plan(const PrefixLists &current, Sharing sharing) const;

  /// Their prefixes, and behind those a narrower one where they conflict.
  PrefixLists split() const;

private:
  /// RUN lines that may share prefixes.
  struct RunGroup {
    /// Indices of `members`.
    std::vector<size_t> runs;
    Agreement agreement;
    /// The RUN lines that print the very same; empty for a kind without
    /// globals.
    std::vector<Agreement::Group> sameOutput;
    bool wholeOutput = false;
    std::vector<merge::OptionWords> options;
    std::vector<merge::CustomaryName> customary;
  };

  Error addGroup(ArrayRef<Run *> runs, const Section &section,
                 const engine::UnitSet *chosen);
  void readSource(ArrayRef<Line> lines, const Sections &sections,
                  const lit::Plan &plan);
  bool isPinned(StringRef prefix) const;
  bool canBeNew(StringRef prefix) const;
  std::vector<NamedPrefix> oldPrefixesOf(const RunGroup &group,
                                         const PrefixLists &current) const;
  Agreement agreementFor(const RunGroup &group, Sharing sharing) const;
  std::vector<merge::ChosenPrefix> chooseFor(const RunGroup &group,
                                             ArrayRef<NamedPrefix> old,
                                             const merge::PrefixNamer &namer,
                                             Sharing sharing) const;
  merge::PrefixNamer namerFor(const RunGroup &group,
                              ArrayRef<NamedPrefix> old) const;
  /// In their order on a RUN line. Adds to `planned.optional`.
  std::vector<NamedPrefix> prefixesFor(const RunGroup &group,
                                       const PrefixLists &current,
                                       Sharing sharing, Plan &planned) const;
  void planFor(const RunGroup &group, const PrefixLists &current,
               Sharing sharing, Plan &planned) const;

  /// 0 for the usual limit.
  unsigned maxPrefixes = 0;
  std::vector<Run *> members;
  std::vector<RunGroup> groups;
  /// The test without its generated checks.
  std::string source;
  /// The prefixes that other FileCheck calls read.
  PrefixSet foreign;
  /// Those among them that get checks of a kind whose prefixes we leave alone.
  /// No whole output can share these.
  PrefixSet ofFixedRuns;
  /// What FileCheck would misread if it were a prefix.
  PrefixSet reserved;
};

} // namespace recheck::edits
