// Chooses which sets of RUN lines get a prefix. The cost of a choice is its
// number of check lines plus a price for each prefix. Finding the cheapest is a
// set cover problem, and would throw away a test's own prefixes to save a
// single line. So this is a local search: it starts from the test's prefixes,
// resolves conflicts, and then adds or removes one prefix at a time while the
// cost falls. Searching again from the result changes nothing.

#include "recheck/merge/PrefixChooser.h"

#include <cmath>
#include <set>
#include <unordered_map>

namespace recheck::merge {
namespace {

using Group = RunLinesWithEqualOutput::Group;

/// The price of a prefix, in check lines: `basePrice`, one more for each RUN
/// line that lists it, and a share of the square root of the test's check
/// lines, so that a large test does not get hundreds of prefixes.
constexpr int64_t basePrice = 3;
constexpr int64_t testShareDivisor = 5;
/// The search charges each prefix a price, measured in check lines. That price
/// grows by these multiples: for each penalty point of a clumsy name, and for
/// each other prefix whose RUN lines partly overlap its own.
constexpr int64_t penaltyPrice = 3;
constexpr int64_t overlapPrice = 4;
/// If the best name for a set of RUN lines has a higher penalty for clumsiness
/// than this, the set gets a prefix only if it must.
constexpr unsigned clumsiestAddition = 3;
/// The price of each prefix beyond a RUN line's limit. It is more than any test
/// has lines, so the search meets the limits first.
constexpr int64_t excessPrice = int64_t{1} << 40;
/// How many of the most promising groups of RUN lines are tried as prefixes.
constexpr size_t maxCandidates = 200;
/// How many of the best candidate sets of RUN lines also have their
/// intersections tried as prefixes.
constexpr size_t maxCrossed = 20;
/// How many further prefixes one step of the search may add or remove, so that
/// each RUN line again sees each function's checks exactly once.
constexpr size_t maxMends = 3;

struct PrefixCandidate {
  RunSet runs;
  /// The indices of the groups of RUN lines with equal output that contain all
  /// RUN lines of this prefix.
  std::vector<size_t> groups;
  int64_t saving = 0;
  /// The penalty for how clumsy the prefix's best name is; unset if no name
  /// describes its RUN lines.
  std::optional<unsigned> clumsiness;
  bool present = false;
  bool original = false;
  bool pinned = false;
  /// The prefix was removed while resolving the conflicts in the first choice
  /// of prefixes. That step must not add it again, or it might never end.
  bool barred = false;
  /// How many groups of RUN lines with equal output get their checks under this
  /// prefix.
  size_t uses = 0;
};

bool isEarlier(const PrefixCandidate *a, const PrefixCandidate *b) {
  return comesBefore(a->runs, b->runs);
}

bool overlap(const RunSet &a, const RunSet &b) {
  return (a & b).any() && !isSubset(a, b) && !isSubset(b, a);
}

std::vector<RunSet> namedPiecesOf(ArrayRef<RunSet> sets,
                                  const PrefixNamer &namer) {
  std::vector<RunSet> pieces;
  for (const RunSet &runs : sets)
    llvm::append_range(pieces, namer.divide(runs));
  return pieces;
}

/// The prefixes that a group of agreeing RUN lines gets if each RUN line takes
/// its first prefix that fits.
struct PrefixesOfRunLineGroup {
  std::vector<PrefixCandidate *> fitting;
  std::vector<PrefixCandidate *> taken;
  RunSet missed;
  bool seenTwice = false;
};

class PrefixLocalSearch {
public:
  explicit PrefixLocalSearch(const PrefixChoiceInput &request)
      : request(request), groups(request.agreement.groups),
        twins(namedPiecesOf(findTwins(groups, request.limits.size()),
                            request.namer)),
        covers(groups.size()), counts(request.limits.size()) {
    int64_t testLines = 0;
    for (auto [index, group] : llvm::enumerate(groups)) {
      testLines += static_cast<int64_t>(group.lines * group.runs.count());
      updateCover(index);
    }
    unitPrice =
        basePrice + (std::llround(std::sqrt(testLines)) / testShareDivisor);
    for (const Group &group : request.agreement.savings)
      savings[group.runs] = static_cast<int64_t>(group.lines);
  }

  std::vector<ChosenSharedPrefix> run() {
    start();
    std::vector<RunSet> additions = candidates();
    for (bool improved = true; improved;) {
      improved = false;
      for (const RunSet &runs : additions)
        if (PrefixCandidate &prefix = prefixFor(runs);
            !prefix.present && allows(prefix) &&
            prefix.clumsiness <= clumsiestAddition)
          improved |= tryStep(prefix);
      for (PrefixCandidate *prefix : std::vector(chosen))
        if (prefix->present && !prefix->pinned)
          improved |= tryStep(*prefix);
    }

    std::vector<ChosenSharedPrefix> result;
    for (PrefixCandidate *prefix : chosen)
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
      PrefixCandidate &prefix = prefixFor(runs);
      prefix.original = true;
      if (!prefix.present && (prefix.pinned || staysNested(runs)))
        toggle(prefix);
    }
    mendAll();
    if (shed(nullptr))
      return;
    // Some RUN line still has too many prefixes. Start over from the sets of
    // RUN lines that always agree, which need only one prefix each.
    for (PrefixCandidate *prefix : std::vector(chosen))
      if (!prefix->pinned)
        toggle(*prefix);
    mendAll();
  }

  void mendAll() {
    while (!broken.empty()) {
      PrefixCandidate &mend = nextMend();
      mend.barred |= mend.present;
      toggle(mend);
    }
    dropUnused();
    for (PrefixCandidate &prefix : llvm::make_second_range(prefixes))
      prefix.barred = false;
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
    // If no prefix name describes a set of RUN lines, also try its large
    // subsets that do have a name.
    llvm::for_each(
        namedPiecesOf(ArrayRef(sets).take_front(maxCrossed), request.namer),
        add);
    llvm::for_each(request.namer.describedSets(), add);
    llvm::for_each(twins, add);
    return sets;
  }

  size_t overlapsOf(const RunSet &runs) const {
    return llvm::count_if(chosen, [&](const PrefixCandidate *other) {
      return overlap(runs, other->runs);
    });
  }

  bool staysNested(const RunSet &runs) const {
    return !request.nested || overlapsOf(runs) == 0;
  }

  bool allows(const PrefixCandidate &prefix) const {
    const RunSet &runs = prefix.runs;
    return prefix.clumsiness && staysNested(runs) &&
           llvm::none_of(request.guarded, [&](const RunSet &guarded) {
             return (runs & guarded).any() && comesBefore(runs, guarded);
           });
  }

  int64_t cost() const { return lines + prices + (excess * excessPrice); }

  /// Adds or removes `prefix`, along with the other prefixes that must then
  /// change. Undoes it all and returns false unless the total cost falls.
  bool tryStep(PrefixCandidate &prefix) {
    int64_t oldLines = lines;
    int64_t oldCost = cost();
    bool mayGrow = !prefix.present || !prefix.original || excess > 0;
    journal.clear();
    if (toggleAndMend(prefix)) {
      // If the new prefix pays but gives some RUN line too many prefixes,
      // remove that line's least useful ones to make room.
      if (prefix.present && lines + prices < oldCost)
        shed(&prefix);
      if (cost() < oldCost && (mayGrow || lines <= oldLines))
        return true;
    }
    undoTo(0);
    return false;
  }

  /// Adds or removes `prefix`, and toggles others until each RUN line sees its
  /// checks exactly once. False if that fails for some group.
  bool toggleAndMend(PrefixCandidate &prefix) {
    toggle(prefix);
    for (size_t mends = 0; !broken.empty(); ++mends) {
      PrefixCandidate &mend = nextMend();
      if (mends == maxMends || &mend == &prefix ||
          !(mend.present || allows(mend)))
        return false;
      toggle(mend);
    }
    dropUnused();
    return true;
  }

  /// Removes the least useful prefixes, other than `kept`, from the RUN lines
  /// that have too many. False if some still do.
  bool shed(const PrefixCandidate *kept) {
    while (excess > 0) {
      RunSet crowded;
      for (auto [run, count] : llvm::enumerate(counts))
        crowded[run] = count > request.limits[run];
      PrefixCandidate *best = nullptr;
      int64_t bestCost = 0;
      int64_t oldExcess = excess;
      for (PrefixCandidate *prefix : std::vector(chosen)) {
        if (prefix == kept || prefix->pinned || (prefix->runs & crowded).none())
          continue;
        size_t mark = journal.size();
        if (toggleAndMend(*prefix) && excess < oldExcess &&
            (best == nullptr || lines + prices < bestCost)) {
          best = prefix;
          bestCost = lines + prices;
        }
        undoTo(mark);
      }
      if (best == nullptr)
        return false;
      toggleAndMend(*best);
    }
    return true;
  }

  void undoTo(size_t mark) {
    for (PrefixCandidate *changed : ArrayRef(journal).drop_front(mark).vec())
      toggle(*changed);
    journal.resize(mark);
  }

  /// The next prefix to add or remove, for a group of RUN lines that would see
  /// some checks twice or not at all. The smallest such group goes first, since
  /// its fix may also fix larger ones.
  PrefixCandidate &nextMend() {
    size_t group = *broken.rbegin();
    const PrefixesOfRunLineGroup &cover = covers[group];
    if (!cover.seenTwice)
      return prefixFor(*llvm::find_if(twins, [&](const RunSet &runs) {
        return (runs & cover.missed).any();
      }));
    PrefixCandidate &whole = prefixFor(groups[group].runs);
    if (whole.clumsiness && !whole.barred)
      return whole;
    for (PrefixCandidate *prefix : llvm::reverse(cover.taken))
      if (!prefix->pinned && !prefix->barred &&
          !llvm::is_contained(twins, prefix->runs))
        return *prefix;
    return whole;
  }

  void dropUnused() {
    for (PrefixCandidate *prefix : std::vector(chosen))
      if (prefix->uses == 0 && prefix->saving == 0 && !prefix->pinned)
        toggle(*prefix);
  }

  void toggle(PrefixCandidate &prefix) {
    journal.push_back(&prefix);
    prefix.present = !prefix.present;
    auto update = [&](std::vector<PrefixCandidate *> &sorted) {
      if (prefix.present)
        sorted.insert(llvm::lower_bound(sorted, &prefix, isEarlier), &prefix);
      else
        std::erase(sorted, &prefix);
    };
    update(chosen);
    int64_t sign = prefix.present ? 1 : -1;
    auto units = static_cast<int64_t>(
        1 + (penaltyPrice * prefix.clumsiness.value_or(0)) +
        (overlapPrice * overlapsOf(prefix.runs)));
    prices += sign *
              ((units * unitPrice) + static_cast<int64_t>(prefix.runs.count()));
    for (auto [run, count] : llvm::enumerate(counts)) {
      size_t old = count;
      count += prefix.runs[run] ? sign : 0;
      if (count != old && std::max(count, old) > request.limits[run])
        excess += sign;
    }
    lines -= sign * prefix.saving;
    for (size_t group : prefix.groups) {
      update(covers[group].fitting);
      updateCover(group);
    }
  }

  void updateCover(size_t index) {
    PrefixesOfRunLineGroup &cover = covers[index];
    const Group &group = groups[index];
    lines -= static_cast<int64_t>(group.lines * cover.taken.size());
    for (PrefixCandidate *prefix : cover.taken)
      --prefix->uses;
    cover.taken.clear();
    cover.missed = group.runs;
    cover.seenTwice = false;
    for (PrefixCandidate *prefix : cover.fitting) {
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

  PrefixCandidate &prefixFor(const RunSet &runs) {
    auto [entry, isNew] = prefixes.try_emplace(runs);
    PrefixCandidate &prefix = entry->second;
    if (isNew) {
      prefix.runs = runs;
      prefix.saving = savings[runs];
      prefix.clumsiness = request.namer.namePenalty(runs);
      for (auto [index, group] : llvm::enumerate(groups))
        if (isSubset(runs, group.runs))
          prefix.groups.push_back(index);
    }
    return prefix;
  }

  const PrefixChoiceInput &request;
  ArrayRef<Group> groups;
  std::vector<RunSet> twins;
  std::unordered_map<RunSet, int64_t> savings;
  int64_t unitPrice = 0;

  /// All prefixes that were ever considered, and the present ones, the most
  /// shared first.
  std::unordered_map<RunSet, PrefixCandidate> prefixes;
  std::vector<PrefixCandidate *> chosen;
  std::vector<PrefixesOfRunLineGroup> covers;
  /// The groups in which some RUN line sees no checks, or sees them twice.
  std::set<size_t> broken;
  /// How many prefixes each RUN line has, and by how many in all they exceed
  /// their limits.
  std::vector<size_t> counts;
  int64_t excess = 0;
  int64_t lines = 0;
  int64_t prices = 0;
  /// The prefixes that the current step has toggled, so that it can be undone.
  std::vector<PrefixCandidate *> journal;
};

} // namespace

std::vector<ChosenSharedPrefix>
choosePrefixes(const PrefixChoiceInput &request) {
  return PrefixLocalSearch(request).run();
}

std::vector<RunSet> chooseSplits(const RunLinesWithEqualOutput &agreement,
                                 const PrefixNamer &namer,
                                 ArrayRef<RunSet> current, size_t runCount) {
  std::vector<Group> gaps;
  RunSet conflicted;
  for (Group group : agreement.groups) {
    RunSet covered;
    for (const RunSet &runs : current)
      if (isSubset(runs, group.runs))
        covered |= runs;
    group.runs &= ~covered;
    if (group.lines > 0) {
      conflicted |= group.runs;
      gaps.push_back(group);
    }
  }
  for (const RunSet &runs : current)
    gaps.push_back({runs});
  std::vector<RunSet> sets = findTwins(gaps, runCount);
  std::erase_if(
      sets, [&](const RunSet &runs) { return !isSubset(runs, conflicted); });
  return namedPiecesOf(sets, namer);
}

} // namespace recheck::merge
