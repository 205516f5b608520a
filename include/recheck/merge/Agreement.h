// Which RUN lines agree on which units, and how many check lines are at stake.
#pragma once

#include "recheck/merge/PrefixTable.h"

#include <bitset>

namespace recheck::merge {

/// RUN lines, by their index.
using RunSet = std::bitset<256>;

inline bool isSubset(const RunSet &part, const RunSet &whole) {
  return (part & whole) == part;
}

/// The order of prefixes on a RUN line: the most shared first.
bool comesBefore(const RunSet &a, const RunSet &b);

struct Agreement {
  struct Group {
    RunSet runs;
    size_t lines = 0;
  };

  /// Each needs prefixes that reach its RUN lines and no others, and `lines`
  /// are written once for each of those prefixes. A group of no lines only
  /// stays clear of other RUN lines' checks, such as of a unit that it lacks.
  std::vector<Group> groups;
  /// The lines that line sharing would save with a prefix for these RUN lines.
  std::vector<Group> savings;
};

struct AgreementQuestion {
  /// The output of each RUN line.
  ArrayRef<ArrayRef<Unit>> outputs;
  /// Whether the test has a place for a unit's checks.
  function_ref<bool(StringRef)> isChecked;
  Reconcile reconcile;
  bool shareLines = false;
};

Agreement findAgreement(const AgreementQuestion &question);

/// Splits the first `count` RUN lines into those that no group tells apart.
std::vector<RunSet> findTwins(ArrayRef<Agreement::Group> groups, size_t count);

} // namespace recheck::merge
