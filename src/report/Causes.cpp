#include "Causes.h"

#include "recheck/report/Changes.h"

namespace recheck::report {

ChangeCauseFinder::ChangeCauseFinder(
    const engine::BaselineComparison &comparison)
    : comparison(comparison), own(changesOf(comparison.own)),
      other(changesOf(comparison.other)) {}

ChangeCauseFinder::Key
ChangeCauseFinder::keyOf(const engine::OldAndNewChecksOfFunction &change) {
  return {change.run->line, change.run->oldPrefixes, change.unit};
}

ChangeCauseFinder::Changes ChangeCauseFinder::changesOf(
    const std::shared_ptr<const engine::Proposal> &proposal) {
  Changes changes;
  if (proposal && proposal->changesFile())
    for (engine::OldAndNewChecksOfFunction &change :
         proposals.emplace_back(byFunction(*proposal)).changes())
      changes.emplace(keyOf(change), std::move(change));
  return changes;
}

ChangeCauseFinder::Finding
ChangeCauseFinder::find(const engine::OldAndNewChecksOfFunction &change) const {
  bool isNew = change.before.empty();
  // A change under a hand-written prefix has no RUN line number. It counts as
  // affected by the user's change if any RUN line is.
  bool isAffected = change.run->line == 0
                        ? !comparison.affectedRuns.empty()
                        : comparison.affectedRuns.contains(change.run->line);
  // The checks were stale already if the user's change does not affect their
  // RUN line. The same holds when the old compiler's checks are being written
  // for a function that already had checks.
  if (!isAffected || (comparison.writesBaseline && !isNew))
    return {ChangeCause::Stale};
  auto drift = other.find(keyOf(change));
  if (drift == other.end())
    return {ChangeCause::Change};
  // The checks were also stale if the old and the new compiler lead to the same
  // checks. Compare the checks as first generated, since regenerating them may
  // have adjusted line numbers.
  auto first = own.find(keyOf(change));
  if (std::ranges::equal((first == own.end() ? change : first->second).after,
                         drift->second.after, {}, &testfile::Check::pattern,
                         &testfile::Check::pattern))
    return {ChangeCause::Stale};
  if (isNew)
    return {ChangeCause::Change};
  return {ChangeCause::Both, &drift->second.after};
}

} // namespace recheck::report
