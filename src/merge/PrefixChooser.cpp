// The cost of a choice is its check lines plus a price for each prefix. Finding
// the cheapest is a set cover problem, and would throw away a test's own
// prefixes for the sake of a line. So this is a local search: it starts from
// the test's prefixes, mends what conflicts, and then adds or removes one at a
// time while the cost falls. Where it ends, a second search cannot move.

#include "recheck/merge/PrefixChooser.h"

#include <set>
#include <unordered_map>

namespace recheck::merge {
namespace {

using Group = Agreement::Group;

/// A prefix costs this many lines, one more for each RUN line that lists it,
/// and a share of the test, so that a large test does not get hundreds.
constexpr int64_t basePrice = 3;
constexpr int64_t testShareDivisor = 1000;
/// So many of the most promising groups are tried as prefixes.
constexpr size_t maxCandidates = 200;
/// The overlaps of so many of them are tried too.
constexpr size_t maxCrossed = 20;
/// A step may add so many further prefixes to mend what it breaks.
constexpr size_t maxMends = 3;

struct Prefix {
  RunSet runs;
  /// The groups that it lies within.
  std::vector<size_t> groups;
  int64_t saving = 0;
  bool present = false;
  bool original = false;
  bool pinned = false;
  /// How many groups take it.
  size_t uses = 0;
};

bool isEarlier(const Prefix *a, const Prefix *b) {
  return comesBefore(a->runs, b->runs);
}

/// What first fit does for one group.
struct Cover {
  std::vector<Prefix *> fitting;
  std::vector<Prefix *> taken;
  RunSet missed;
  bool seenTwice = false;
};

class Search {
public:
  explicit Search(const PrefixRequest &request)
      : request(request), groups(request.agreement.groups),
        twins(findTwins(groups, request.runCount)), covers(groups.size()) {
    for (auto [index, group] : llvm::enumerate(groups)) {
      testShare += static_cast<int64_t>(group.lines * group.runs.count());
      updateCover(index);
    }
    testShare /= testShareDivisor;
    for (const Group &group : request.agreement.savings)
      savings[group.runs] = static_cast<int64_t>(group.lines);
  }

  std::vector<ChosenPrefix> run() {
    start();
    std::vector<RunSet> additions = candidates();
    for (bool improved = true; improved;) {
      improved = false;
      for (const RunSet &runs : additions)
        if (Prefix &prefix = prefixFor(runs); !prefix.present && allows(runs))
          improved |= tryStep(prefix);
      for (Prefix *prefix : std::vector(chosen))
        if (prefix->present && !prefix->pinned)
          improved |= tryStep(*prefix);
    }

    std::vector<ChosenPrefix> result;
    for (Prefix *prefix : chosen)
      result.push_back(
          {prefix->runs, llvm::any_of(prefix->groups, [&](size_t group) {
             return groups[group].lines > 0 &&
                    llvm::is_contained(covers[group].taken, prefix);
           })});
    return result;
  }

private:
  void start() {
    for (const RunSet &runs : request.pinned)
      prefixFor(runs).pinned = true;
    std::vector<RunSet> current = request.current;
    llvm::sort(current, comesBefore);
    for (const RunSet &runs : current) {
      Prefix &prefix = prefixFor(runs);
      prefix.original = true;
      if (!prefix.present && (prefix.pinned || staysNested(runs)))
        toggle(prefix);
    }
    while (!broken.empty())
      toggle(nextMend());
    dropUnused();
  }

  std::vector<RunSet> candidates() const {
    std::vector<Group> promising = request.agreement.savings;
    for (const Group &group : groups)
      promising.push_back({group.runs, group.lines * (group.runs.count() - 1)});
    llvm::stable_sort(promising, [](const Group &a, const Group &b) {
      return a.lines > b.lines;
    });
    std::vector<RunSet> sets;
    auto add = [&](const RunSet &runs) {
      if (runs.any() && !llvm::is_contained(sets, runs))
        sets.push_back(runs);
    };
    for (const Group &group : ArrayRef(promising).take_front(maxCandidates))
      add(group.runs);
    for (size_t a = 0, count = std::min(sets.size(), maxCrossed); a < count;
         ++a)
      for (size_t b = 0; b < a; ++b)
        add(sets[a] & sets[b]);
    llvm::for_each(twins, add);
    return sets;
  }

  bool staysNested(const RunSet &runs) const {
    return !request.nested || llvm::all_of(chosen, [&](const Prefix *other) {
      RunSet both = runs & other->runs;
      return both.none() || both == runs || both == other->runs;
    });
  }

  bool allows(const RunSet &runs) const {
    return staysNested(runs) &&
           llvm::none_of(request.guarded, [&](const RunSet &guarded) {
             return (runs & guarded).any() && comesBefore(runs, guarded);
           });
  }

  /// Adds or removes `prefix`, with all that follows from it, if that pays.
  bool tryStep(Prefix &prefix) {
    int64_t oldLines = lines;
    int64_t oldCost = lines + prices;
    bool mayGrow = !prefix.present || !prefix.original;
    journal.clear();
    toggle(prefix);
    while (!broken.empty() && journal.size() <= maxMends) {
      Prefix &mend = nextMend();
      if (&mend == &prefix || !allows(mend.runs))
        break;
      toggle(mend);
    }
    if (broken.empty()) {
      dropUnused();
      if (lines + prices < oldCost && (mayGrow || lines <= oldLines))
        return true;
    }
    for (Prefix *changed : std::exchange(journal, {}))
      toggle(*changed);
    return false;
  }

  /// For the narrowest broken group, since its mend may serve wider ones.
  Prefix &nextMend() {
    size_t group = *broken.rbegin();
    if (covers[group].seenTwice)
      return prefixFor(groups[group].runs);
    return prefixFor(*llvm::find_if(twins, [&](const RunSet &runs) {
      return (runs & covers[group].missed).any();
    }));
  }

  void dropUnused() {
    for (Prefix *prefix : std::vector(chosen))
      if (prefix->uses == 0 && prefix->saving == 0 && !prefix->pinned)
        toggle(*prefix);
  }

  void toggle(Prefix &prefix) {
    journal.push_back(&prefix);
    prefix.present = !prefix.present;
    auto update = [&](std::vector<Prefix *> &sorted) {
      if (prefix.present)
        sorted.insert(llvm::lower_bound(sorted, &prefix, isEarlier), &prefix);
      else
        std::erase(sorted, &prefix);
    };
    update(chosen);
    int64_t sign = prefix.present ? 1 : -1;
    prices += sign * (basePrice + testShare +
                      static_cast<int64_t>(prefix.runs.count()));
    lines -= sign * prefix.saving;
    for (size_t group : prefix.groups) {
      update(covers[group].fitting);
      updateCover(group);
    }
  }

  void updateCover(size_t index) {
    Cover &cover = covers[index];
    const Group &group = groups[index];
    lines -= static_cast<int64_t>(group.lines * cover.taken.size());
    for (Prefix *prefix : cover.taken)
      --prefix->uses;
    cover.taken.clear();
    cover.missed = group.runs;
    cover.seenTwice = false;
    for (Prefix *prefix : cover.fitting) {
      if ((prefix->runs & cover.missed).none())
        continue;
      cover.seenTwice |=
          group.lines > 0 && !isSubset(prefix->runs, cover.missed);
      cover.missed &= ~prefix->runs;
      cover.taken.push_back(prefix);
      ++prefix->uses;
    }
    lines += static_cast<int64_t>(group.lines * cover.taken.size());
    if (cover.seenTwice || cover.missed.any())
      broken.insert(index);
    else
      broken.erase(index);
  }

  Prefix &prefixFor(const RunSet &runs) {
    auto [entry, isNew] = prefixes.try_emplace(runs);
    Prefix &prefix = entry->second;
    if (isNew) {
      prefix.runs = runs;
      prefix.saving = savings[runs];
      for (auto [index, group] : llvm::enumerate(groups))
        if (isSubset(runs, group.runs))
          prefix.groups.push_back(index);
    }
    return prefix;
  }

  const PrefixRequest &request;
  ArrayRef<Group> groups;
  std::vector<RunSet> twins;
  std::unordered_map<RunSet, int64_t> savings;
  int64_t testShare = 0;

  /// All that were ever considered, and those that are present, in order.
  std::unordered_map<RunSet, Prefix> prefixes;
  std::vector<Prefix *> chosen;
  std::vector<Cover> covers;
  /// The groups in which some RUN line sees no checks, or sees them twice.
  std::set<size_t> broken;
  int64_t lines = 0;
  int64_t prices = 0;
  /// What the current step has toggled.
  std::vector<Prefix *> journal;
};

} // namespace

std::vector<ChosenPrefix> choosePrefixes(const PrefixRequest &request) {
  return Search(request).run();
}

} // namespace recheck::merge
