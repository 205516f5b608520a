// A name is taken over only for RUN lines that are like those it was given to,
// and that have the options which it stands for in the folder as a whole. Else
// `RV64I`, the commonest name of a line without extensions, would go on
// riscv32.

#include "recheck/merge/Vocabulary.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>

namespace recheck::merge {
namespace {

using WordSet = std::set<StringRef>;

/// In a larger folder, a name that one test uses is no custom.
constexpr size_t mostTestsOfSmallFolder = 20;
/// Nor is one that fewer than one in so many of the like RUN lines have.
constexpr unsigned rarestShare = 8;

/// A RUN line's words, and those of them that set it apart in its test.
struct Traits {
  WordSet all;
  WordSet own;
};

/// Of words that come together, as `GFX10` and `GFX1030` may, the first counts.
template <typename Lists> std::vector<Traits> traitsOf(const Lists &lists) {
  std::vector<Traits> traits;
  llvm::MapVector<StringRef, RunSet> runsOf;
  RunSet all;
  for (const OptionWords &words : lists) {
    for (StringRef word : words)
      runsOf[word].set(traits.size());
    all.set(traits.size());
    traits.push_back({{words.begin(), words.end()}});
  }
  std::vector<RunSet> seen{all};
  for (const auto &[word, runs] : runsOf)
    if (!llvm::is_contained(seen, runs)) {
      seen.push_back(runs);
      for (auto [index, run] : llvm::enumerate(traits))
        if (runs[index])
          run.own.insert(word);
    }
  return traits;
}

/// What the folder shows of one name.
struct Usage {
  unsigned lines = 0;
  /// On how many of those lines each word occurs.
  llvm::StringMap<unsigned> words;
  /// For each of our RUN lines, the tests in which its like has the name, and
  /// those in which it lacks it.
  std::vector<unsigned> with;
  std::vector<unsigned> without;

  bool isMeantFor(const Traits &run) const {
    return llvm::all_of(words, [&](const auto &word) {
      return 4 * word.second < 3 * lines || run.all.contains(word.first());
    });
  }
};

class Survey {
public:
  explicit Survey(ArrayRef<OptionWords> runs)
      : ours(traitsOf(runs)), testsWithLike(runs.size()) {
    for (const Traits &run : ours)
      telling.insert(run.own.begin(), run.own.end());
  }

  void add(ArrayRef<RunLineOfNeighbourTest> test) {
    std::vector<Traits> theirs = traitsOf(
        llvm::map_range(test, std::mem_fn(&RunLineOfNeighbourTest::options)));
    std::map<StringRef, RunSet> names;
    for (auto [index, run] : llvm::enumerate(test))
      for (StringRef prefix : run.prefixes) {
        names[prefix].set(index);
        Usage &usage = usages[prefix];
        ++usage.lines;
        for (StringRef word : theirs[index].all)
          ++usage.words[word];
      }
    std::vector<RunSet> likes(ours.size());
    for (auto [run, alike] : llvm::zip(ours, likes))
      for (auto [index, other] : llvm::enumerate(theirs))
        alike[index] = areAlike(run, other);
    // Only a test that has the same contrast shows what people call its sides.
    if (llvm::count_if(likes, std::mem_fn(&RunSet::any)) < 2)
      return;
    for (auto [count, alike] : llvm::zip(testsWithLike, likes))
      count += alike.any() ? 1 : 0;
    for (const auto &[name, members] : names)
      if (members.count() < test.size() && !deniesOtherOption(name, theirs))
        vote(likes, members, usages[name]);
  }

  std::vector<CustomaryName> names(unsigned fewestTests) const {
    std::multimap<unsigned, CustomaryName, std::greater<>> byUse;
    for (const auto &[text, usage] : usages) {
      CustomaryName name{text.str()};
      // The evidence for its least certain RUN line, in it or out of it.
      unsigned evidence = UINT_MAX;
      bool isRare = false;
      for (auto [index, with, without] :
           llvm::enumerate(usage.with, usage.without)) {
        if (!usage.isMeantFor(ours[index]))
          continue;
        name.meant.set(index);
        name.runs[index] = with > without;
        evidence = std::min(evidence, std::max(with, without));
        isRare |= with > without && with * rarestShare < testsWithLike[index];
      }
      if (name.runs.any() && evidence >= fewestTests && !isRare)
        byUse.emplace(*llvm::max_element(usage.with), std::move(name));
    }
    auto sorted = llvm::make_second_range(byUse);
    return {sorted.begin(), sorted.end()};
  }

private:
  bool areAlike(const Traits &run, const Traits &other) const {
    return std::ranges::includes(other.all, run.own) &&
           std::ranges::includes(run.all, other.own) &&
           llvm::none_of(other.all, [&](StringRef word) {
             return telling.contains(word) && !run.all.contains(word);
           });
  }

  /// `NO-ZBB` says nothing in a test where no RUN line has `ZBB`.
  bool deniesOtherOption(StringRef name, ArrayRef<Traits> theirs) const {
    StringRef denied = name.split("NO").second.ltrim("-_");
    return !telling.contains(denied) &&
           llvm::any_of(theirs, [&](const Traits &run) {
             return run.own.contains(denied);
           });
  }

  static void vote(ArrayRef<RunSet> likes, const RunSet &members,
                   Usage &usage) {
    usage.with.resize(likes.size());
    usage.without.resize(likes.size());
    for (auto [index, alike] : llvm::enumerate(likes))
      if (alike.any())
        ++(isSubset(alike, members) ? usage.with : usage.without)[index];
  }

  std::vector<Traits> ours;
  std::vector<unsigned> testsWithLike;
  /// The words that set any of them apart.
  WordSet telling;
  std::map<StringRef, Usage> usages;
};

} // namespace

std::vector<CustomaryName>
findCustomaryNames(ArrayRef<OptionWords> runs,
                   ArrayRef<ArrayRef<RunLineOfNeighbourTest>> tests) {
  Survey survey(runs);
  for (ArrayRef<RunLineOfNeighbourTest> test : tests)
    survey.add(test.take_front(RunSet().size()));
  return survey.names(tests.size() > mostTestsOfSmallFolder ? 3 : 1);
}

} // namespace recheck::merge
