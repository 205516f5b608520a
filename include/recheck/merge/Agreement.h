// Which RUN lines print the same code for each function, and how many check
// lines a shared prefix would save.
#pragma once

#include "recheck/merge/PrefixTable.h"

#include <bitset>

namespace recheck::merge {

/// A set of RUN lines, with a bit for the index of each.
using RunSet = std::bitset<256>;

inline bool isSubset(const RunSet &part, const RunSet &whole) {
  return (part & whole) == part;
}

/// The order of prefixes on a RUN line: the most shared first.
bool comesBefore(const RunSet &a, const RunSet &b);

struct RunLinesWithEqualOutput {
  struct Group {
    RunSet runs;
    size_t lines = 0;
  };

  /// The sets of RUN lines that print the same code for some function. Each set
  /// needs prefixes that its RUN lines have and no others do, and its `lines`
  /// of checks are written once for each of those prefixes. A set with no lines
  /// only must not see other RUN lines' checks, as when its output lacks a
  /// function.
  std::vector<Group> groups;
  /// For sets of RUN lines, how many check lines `--merge-lines` would save if
  /// the set had a prefix in common.
  std::vector<Group> savings;
};

struct RunLineOutputsToCompare {
  /// The output of each RUN line.
  ArrayRef<ArrayRef<OutputUnit>> outputs;
  /// Whether the test has a place for a unit's checks.
  function_ref<bool(StringRef)> isChecked;
  Reconcile reconcile;
  bool shareLines = false;
};

RunLinesWithEqualOutput findAgreement(const RunLineOutputsToCompare &question);

/// Splits the first `count` RUN lines into sets whose members print the same
/// code for every function.
std::vector<RunSet> findTwins(ArrayRef<RunLinesWithEqualOutput::Group> groups,
                              size_t count);

} // namespace recheck::merge
