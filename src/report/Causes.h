// With a baseline: whether the user's change is why some checks change.
#pragma once

#include "recheck/engine/Proposal.h"
#include "recheck/report/Record.h"

namespace recheck::report {

/// Tells if checks change because of the user's change, or were stale before.
class ChangeCauseFinder {
public:
  explicit ChangeCauseFinder(const engine::BaselineComparison &comparison);

  struct Finding {
    ChangeCause cause;
    /// For `ChangeCause::Both`: the checks that the baseline's output would
    /// get, if they are known.
    const std::vector<const testfile::Check *> *baselineChecks = nullptr;
  };

  Finding find(const engine::OldAndNewChecksOfFunction &change) const;

private:
  /// Identifies a change by its RUN line, that line's prefixes, and the
  /// function.
  using Key = std::tuple<unsigned, std::vector<std::string>, std::string>;
  using Changes = std::map<Key, engine::OldAndNewChecksOfFunction>;

  static Key keyOf(const engine::OldAndNewChecksOfFunction &change);
  Changes changesOf(const std::shared_ptr<const engine::Proposal> &proposal);

  const engine::BaselineComparison &comparison;
  /// Keeps alive the proposals that `own` and `other` point into.
  std::deque<engine::Proposal> proposals;
  Changes own;
  Changes other;
};

} // namespace recheck::report
