// Chooses which sets of RUN lines get a prefix.
#pragma once

#include "recheck/merge/PrefixNames.h"

namespace recheck::merge {

struct PrefixRequest {
  const Agreement &agreement;
  /// A set that it has no name for gets no prefix.
  const PrefixNamer &namer;
  /// For each RUN line, the most prefixes that it may have. Only pinned ones
  /// can make it have more.
  std::vector<size_t> limits;
  /// The prefixes that the test has. One goes only if that costs no line.
  std::vector<RunSet> current;
  /// Those of them that must stay.
  std::vector<RunSet> pinned;
  /// Those of them that a wider prefix must not take checks away from.
  std::vector<RunSet> guarded;
  /// Two prefixes share a RUN line only if one has all of the other's.
  bool nested = false;
};

struct ChosenPrefix {
  RunSet runs;
  /// Some unit is written under it. Others may turn out to be unused.
  bool carriesUnits = false;
};

/// In the order of `comesBefore`. When each RUN line takes its first prefix
/// that fits, it sees each of its units once. Asking again with the result as
/// `current` gives the same.
std::vector<ChosenPrefix> choosePrefixes(const PrefixRequest &request);

/// The fewest sets whose prefixes, behind the `current` ones, would give each
/// RUN line one for each of its units. No set is wider than a prefix that its
/// RUN lines have.
std::vector<RunSet> chooseSplits(const Agreement &agreement,
                                 const PrefixNamer &namer,
                                 ArrayRef<RunSet> current, size_t runCount);

} // namespace recheck::merge
