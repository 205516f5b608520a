#include "recheck/merge/Agreement.h"

#include "recheck/merge/LineSharing.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

#include <unordered_map>

namespace recheck::merge {
namespace {

using Group = RunLinesWithEqualOutput::Group;
using LineCountByRunSet = std::unordered_map<RunSet, size_t>;

/// One version of a function's output, and the RUN lines that print it.
struct DistinctFunctionOutput {
  const OutputUnit *unit;
  RunSet runs;
};

/// The number of check lines that `unit` needs, its label included.
size_t linesOf(const OutputUnit &unit) {
  size_t lines = 1;
  for (const std::string *text :
       {&unit.above, &unit.preamble, &unit.body, &unit.below})
    lines += StringRef(*text).count('\n');
  return lines;
}

std::vector<Group> inOrder(const LineCountByRunSet &totals) {
  std::vector<Group> groups;
  for (const auto &[runs, lines] : totals)
    groups.push_back({runs, lines});
  llvm::sort(groups, [](const Group &a, const Group &b) {
    return comesBefore(a.runs, b.runs);
  });
  return groups;
}

/// Versions of one function whose checks could share lines. The estimate
/// ignores the order of lines, which is far cheaper than aligning every pair.
struct SimilarFunctionOutputs {
  RunSet runs;
  /// The sorted hashes of the lines that all its versions have.
  std::vector<uint64_t> common;
  size_t longest = 0;
  size_t versions = 1;
};

SimilarFunctionOutputs clusterOf(const DistinctFunctionOutput &version) {
  // The hash 0 stands for the label, which all versions share.
  SimilarFunctionOutputs cluster{version.runs, {0}};
  for (StringRef line : splitLines(version.unit->body))
    cluster.common.push_back(llvm::xxh3_64bits(line));
  llvm::sort(cluster.common);
  cluster.longest = cluster.common.size();
  return cluster;
}

SimilarFunctionOutputs join(const SimilarFunctionOutputs &a,
                            const SimilarFunctionOutputs &b) {
  SimilarFunctionOutputs both{.runs = a.runs | b.runs,
                              .longest = std::max(a.longest, b.longest),
                              .versions = a.versions + b.versions};
  std::ranges::set_intersection(a.common, b.common,
                                std::back_inserter(both.common));
  return both;
}

/// Adds to `savings` how many check lines each set of RUN lines would save by
/// sharing the lines that their versions of a function have in common. It joins
/// the two most alike clusters of versions until no more are worth joining. A
/// cluster is credited only with what it saves beyond the larger one that it
/// goes into.
void addSavings(ArrayRef<DistinctFunctionOutput> versions,
                LineCountByRunSet &savings) {
  auto credit = [&](const SimilarFunctionOutputs &cluster, size_t sharedAbove) {
    if (cluster.versions > 1 && cluster.common.size() > sharedAbove)
      savings[cluster.runs] +=
          (cluster.versions - 1) * (cluster.common.size() - sharedAbove);
  };
  struct Pair {
    size_t common, first, second;
    auto operator<=>(const Pair &) const = default;
  };
  std::vector<SimilarFunctionOutputs> clusters;
  std::vector<Pair> heap;
  auto add = [&](SimilarFunctionOutputs cluster) {
    for (auto [index, other] : llvm::enumerate(clusters)) {
      SimilarFunctionOutputs both = join(other, cluster);
      if (worthSharing(both.common.size(), both.longest)) {
        heap.push_back({both.common.size(), index, clusters.size()});
        std::push_heap(heap.begin(), heap.end());
      }
    }
    clusters.push_back(std::move(cluster));
  };
  for (const DistinctFunctionOutput &version : versions)
    add(clusterOf(version));

  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end());
    SimilarFunctionOutputs &first = clusters[heap.back().first];
    SimilarFunctionOutputs &second = clusters[heap.back().second];
    heap.pop_back();
    if (first.runs.none() || second.runs.none())
      continue;
    SimilarFunctionOutputs both = join(first, second);
    credit(std::exchange(first, {}), both.common.size());
    credit(std::exchange(second, {}), both.common.size());
    add(std::move(both));
  }
  for (const SimilarFunctionOutputs &cluster : clusters)
    credit(cluster, 0);
}

void addVersion(const OutputUnit &unit, size_t run, Reconcile reconcile,
                std::vector<DistinctFunctionOutput> &versions) {
  auto known =
      llvm::find_if(versions, [&](const DistinctFunctionOutput &version) {
        return version.unit->checksSameAs(unit);
      });
  if (known == versions.end())
    known = llvm::find_if(versions, [&](const DistinctFunctionOutput &version) {
      return reconcile(*version.unit, unit).has_value();
    });
  if (known == versions.end())
    known = versions.insert(known, {&unit, {}});
  known->runs.set(run);
}

} // namespace

bool comesBefore(const RunSet &a, const RunSet &b) {
  if (a.count() != b.count())
    return a.count() > b.count();
  for (size_t run = 0; run < a.size(); ++run)
    if (a[run] != b[run])
      return a[run];
  return false;
}

RunLinesWithEqualOutput findAgreement(const RunLineOutputsToCompare &question) {
  llvm::MapVector<StringRef, std::vector<DistinctFunctionOutput>> byName;
  RunSet all;
  for (auto [run, units] : llvm::enumerate(question.outputs)) {
    all.set(run);
    for (const OutputUnit &unit : units)
      if (question.isChecked(unit.name))
        addVersion(unit, run, question.reconcile, byName[unit.name]);
  }

  LineCountByRunSet groups;
  LineCountByRunSet savings;
  for (auto &[name, versions] : byName) {
    // Leave out each RUN line whose output has several different versions of
    // this function. No choice of prefixes would give it checks that pass.
    RunSet printing;
    RunSet ambiguous;
    for (const DistinctFunctionOutput &version : versions) {
      ambiguous |= printing & version.runs;
      printing |= version.runs;
    }
    for (DistinctFunctionOutput &version : versions)
      version.runs &= ~ambiguous;
    std::erase_if(versions, [](const DistinctFunctionOutput &v) {
      return v.runs.none();
    });

    for (const DistinctFunctionOutput &version : versions)
      groups[version.runs] += linesOf(*version.unit);
    if (printing != all)
      groups.try_emplace(all & ~printing);
    if (question.shareLines && versions.size() > 1)
      addSavings(versions, savings);
  }
  return {inOrder(groups), inOrder(savings)};
}

std::vector<RunSet> findTwins(ArrayRef<Group> groups, size_t count) {
  std::vector<RunSet> twins{~RunSet() >> (RunSet().size() - count)};
  for (const Group &group : groups)
    for (size_t index = 0, known = twins.size(); index < known; ++index)
      if (RunSet inside = twins[index] & group.runs;
          inside.any() && inside != twins[index]) {
        twins[index] ^= inside;
        twins.push_back(inside);
      }
  llvm::sort(twins, comesBefore);
  return twins;
}

} // namespace recheck::merge
