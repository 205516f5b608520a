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
  /// must be covered by prefixes that no RUN line outside it has, and its
  /// checks, `lines` in number, are written once under each of those prefixes.
  /// A set with 0 `lines` needs no checks, as when its output lacks a function,
  /// but must not see the checks of other RUN lines.
  std::vector<Group> groups;
  /// For sets of RUN lines, how many check lines `--merge-lines` would save if
  /// the set had a prefix in common.
  std::vector<Group> savings;
};

struct RunLineOutputsToCompare {
  /// The output of each RUN line.
  ArrayRef<ArrayRef<OutputUnit>> outputs;
  /// Whether the function with this name gets checks in the test.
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
