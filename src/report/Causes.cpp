#include "Causes.h"

#include "recheck/report/Changes.h"

namespace recheck::report {

ChangeCauseFinder::ChangeCauseFinder(
    const engine::BaselineComparison &comparison)
    : comparison(comparison), own(changesOf(comparison.own)),
      other(changesOf(comparison.other)) {}

ChangeCauseFinder::Key
ChangeCauseFinder::keyOf(const engine::CheckChange &change) {
  return {change.run->line, change.run->oldPrefixes, change.unit};
}

ChangeCauseFinder::Changes ChangeCauseFinder::changesOf(
    const std::shared_ptr<const engine::Proposal> &proposal) {
  Changes changes;
  if (proposal && proposal->changesFile())
    for (engine::CheckChange &change :
         proposals.emplace_back(byFunction(*proposal)).changes())
      changes.emplace(keyOf(change), std::move(change));
  return changes;
}

ChangeCauseFinder::Finding
ChangeCauseFinder::find(const engine::CheckChange &change) const {
  bool isNew = change.before.empty();
  // A change without a RUN line is one of a hand-written prefix.
  bool isAffected = change.run->line == 0
                        ? !comparison.affectedRuns.empty()
                        : comparison.affectedRuns.contains(change.run->line);
  // The baseline's checks of an old function can only catch up with drift.
  if (!isAffected || (comparison.writesBaseline && !isNew))
    return {ChangeCause::Stale};
  auto drift = other.find(keyOf(change));
  if (drift == other.end())
    return {ChangeCause::Change};
  // Later rounds may have adjusted line numbers, so the first proposals of the
  // two sets of tools are compared.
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
