// Proposes prefixes for the RUN lines of one test.
#pragma once

#include "recheck/merge/PrefixChooser.h"
#include "recheck/merge/PrefixNames.h"
#include "recheck/update/Section.h"

namespace recheck {

/// The prefixes of each of `PrefixPlanner::runs`.
using PrefixLists = std::vector<std::vector<std::string>>;

class PrefixPlanner {
public:
  /// Each step gives up some sharing to steer clear of a way in which the
  /// scripts' rules for globals can go wrong.
  enum class Caution {
    None,
    /// Each distinct output has a prefix of its own, to take its globals.
    OwnPrefix,
    /// Also, prefixes nest, so whoever uses a capture has seen its definition.
    Nested,
    /// That own prefix is the only one.
    Apart,
  };

  struct Proposal {
    PrefixLists lists;
    /// The prefixes that could go if they get no checks.
    PrefixSet optional;
  };

  /// The sections must have their outlines.
  static Expected<PrefixPlanner>
  create(const TestSetup &setup, Sections &sections, const lit::Plan &plan);

  /// The runs whose prefixes may change.
  ArrayRef<Run *> runs() const { return members; }

  Proposal propose(const PrefixLists &current, Caution caution) const;

private:
  /// RUN lines that may share prefixes.
  struct Family {
    /// Indices of `members`.
    std::vector<size_t> runs;
    Agreement agreement;
    /// The RUN lines that print the very same; empty for a kind without
    /// globals.
    std::vector<Agreement::Group> sameOutput;
    bool wholeOutput = false;
  };

  Error addFamily(ArrayRef<Run *> runs, const Section &section);
  void readSource(const TestSetup &setup, const Sections &sections,
                  const lit::Plan &plan);
  bool isPinned(StringRef prefix) const;
  std::vector<NamedPrefix> oldPrefixesOf(const Family &family,
                                         const PrefixLists &current) const;
  Agreement agreementFor(const Family &family, Caution caution) const;
  std::vector<ChosenPrefix> chooseFor(const Family &family,
                                      ArrayRef<NamedPrefix> old,
                                      Caution caution) const;
  PrefixNamer namerFor(const Family &family, ArrayRef<NamedPrefix> old) const;
  /// In their order on a RUN line. Adds to `proposal.optional`.
  std::vector<NamedPrefix> prefixesFor(const Family &family,
                                       const PrefixLists &current,
                                       Caution caution,
                                       Proposal &proposal) const;
  void proposeFor(const Family &family, const PrefixLists &current,
                  Caution caution, Proposal &proposal) const;

  std::vector<Run *> members;
  std::vector<Family> families;
  /// The test without its generated checks.
  std::string source;
  /// The prefixes that other FileCheck calls read.
  PrefixSet foreign;
  /// What FileCheck would misread if it were a prefix.
  PrefixSet reserved;
};

} // namespace recheck
