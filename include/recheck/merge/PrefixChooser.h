// Chooses which sets of RUN lines get a prefix in common, for
// `--merge-prefixes`.
#pragma once

#include "recheck/merge/PrefixNames.h"

namespace recheck::merge {

struct PrefixChoiceInput {
  const RunLinesWithEqualOutput &agreement;
  /// Makes up the prefix name for a set of RUN lines. A set for which it finds
  /// no name gets no prefix.
  const PrefixNamer &namer;
  /// For each RUN line, the most prefixes that it may have. Only the `pinned`
  /// prefixes, which must stay, can exceed this limit.
  std::vector<size_t> limits;
  /// The RUN lines of each prefix that the test has now. Such a prefix is
  /// dropped only if that adds no check line.
  std::vector<RunSet> current;
  /// The current prefixes that must stay.
  std::vector<RunSet> pinned;
  /// The current prefixes whose checks must not move to a prefix that more RUN
  /// lines share.
  std::vector<RunSet> guarded;
  /// Prefixes must form a hierarchy: two may share a RUN line only if one of
  /// them is on all RUN lines of the other.
  bool nested = false;
};

struct ChosenSharedPrefix {
  RunSet runs;
  /// Some function's checks are written under this prefix. Other prefixes may
  /// turn out to be unused.
  bool carriesUnits = false;
};

/// Chooses the prefixes, the most shared first. When each RUN line takes its
/// first prefix that fits, it sees each of its functions once. Asking again
/// with the result as `current` gives the same.
std::vector<ChosenSharedPrefix>
choosePrefixes(const PrefixChoiceInput &request);

/// For `--split-prefixes`: the fewest sets of RUN lines that need a new prefix,
/// so that each RUN line has a usable prefix for each function. No new prefix
/// is shared by more RUN lines than an existing prefix of those RUN lines.
std::vector<RunSet> chooseSplits(const RunLinesWithEqualOutput &agreement,
                                 const PrefixNamer &namer,
                                 ArrayRef<RunSet> current, size_t runCount);

} // namespace recheck::merge
