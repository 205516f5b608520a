// Learns prefix names from the other tests of a folder. A name is reused only
// for RUN lines that resemble those which have it there, and that have the
// options which the name stands for across the folder. Otherwise `RV64I`, the
// commonest prefix of a RUN line without extensions, would be given to riscv32.

#include "recheck/merge/Vocabulary.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>

namespace recheck::merge {
namespace {

using WordSet = std::set<StringRef>;

/// In a folder with more tests than this, a prefix name that only one test uses
/// does not count as customary.
constexpr size_t mostTestsOfSmallFolder = 20;
/// A prefix name is not customary if fewer than one in this many of the similar
/// RUN lines have it.
constexpr unsigned rarestShare = 8;

/// The words that describe a RUN line's options, such as `RV32`: all of them,
/// and those that set it apart from the other RUN lines of its test.
struct WordsForRunLineOptions {
  WordSet all;
  WordSet own;
};

/// Finds the words that set each RUN line of a test apart. Of words that are
/// always on the same RUN lines, as `GFX10` and `GFX1030` may be, only the
/// first counts.
template <typename Lists>
std::vector<WordsForRunLineOptions> traitsOf(const Lists &lists) {
  std::vector<WordsForRunLineOptions> traits;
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

/// How the tests of a folder use one prefix name.
struct PrefixNameUsage {
  unsigned lines = 0;
  /// For each option word, how many RUN lines with the prefix have that word.
  llvm::StringMap<unsigned> words;
  /// For each RUN line of this test, how many other tests give the prefix to
  /// their similar RUN lines, and how many do not.
  std::vector<unsigned> with;
  std::vector<unsigned> without;

  bool isMeantFor(const WordsForRunLineOptions &run) const {
    return llvm::all_of(words, [&](const auto &word) {
      return 4 * word.second < 3 * lines || run.all.contains(word.first());
    });
  }
};

class NeighbourPrefixSurvey {
public:
  explicit NeighbourPrefixSurvey(ArrayRef<OptionWords> runs)
      : ours(traitsOf(runs)), testsWithLike(runs.size()) {
    for (const WordsForRunLineOptions &run : ours)
      telling.insert(run.own.begin(), run.own.end());
  }

  void add(ArrayRef<RunLineOfNeighbourTest> test) {
    std::vector<WordsForRunLineOptions> theirs = traitsOf(
        llvm::map_range(test, std::mem_fn(&RunLineOfNeighbourTest::options)));
    std::map<StringRef, RunSet> names;
    for (auto [index, run] : llvm::enumerate(test))
      for (StringRef prefix : run.prefixes) {
        names[prefix].set(index);
        PrefixNameUsage &usage = usages[prefix];
        ++usage.lines;
        for (StringRef word : theirs[index].all)
          ++usage.words[word];
      }
    std::vector<RunSet> likes(ours.size());
    for (auto [run, alike] : llvm::zip(ours, likes))
      for (auto [index, other] : llvm::enumerate(theirs))
        alike[index] = areAlike(run, other);
    // Skip a test unless it has RUN lines like at least two of this test's.
    // Only then does it show how people name the difference.
    if (llvm::count_if(likes, std::mem_fn(&RunSet::any)) < 2)
      return;
    for (auto [count, alike] : llvm::zip(testsWithLike, likes))
      count += alike.any() ? 1 : 0;
    for (const auto &[name, members] : names)
      if (members.count() < test.size() && !deniesOtherOption(name, theirs))
        vote(likes, members, usages[name]);
  }

  std::vector<CustomaryPrefixName> names(unsigned fewestTests) const {
    std::multimap<unsigned, CustomaryPrefixName, std::greater<>> byUse;
    for (const auto &[text, usage] : usages) {
      CustomaryPrefixName name{text.str()};
      // For each RUN line, the folder's other tests vote on whether it gets
      // this prefix name. `evidence` is the smallest number of votes that wins.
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
  bool areAlike(const WordsForRunLineOptions &run,
                const WordsForRunLineOptions &other) const {
    return std::ranges::includes(other.all, run.own) &&
           std::ranges::includes(run.all, other.own) &&
           llvm::none_of(other.all, [&](StringRef word) {
             return telling.contains(word) && !run.all.contains(word);
           });
  }

  /// Whether `name` negates an option that sets apart RUN lines of the other
  /// test, but not of this one. `NO-ZBB` says nothing in a test where no RUN
  /// line has `ZBB`.
  bool deniesOtherOption(StringRef name,
                         ArrayRef<WordsForRunLineOptions> theirs) const {
    StringRef denied = name.split("NO").second.ltrim("-_");
    return !telling.contains(denied) &&
           llvm::any_of(theirs, [&](const WordsForRunLineOptions &run) {
             return run.own.contains(denied);
           });
  }

  static void vote(ArrayRef<RunSet> likes, const RunSet &members,
                   PrefixNameUsage &usage) {
    usage.with.resize(likes.size());
    usage.without.resize(likes.size());
    for (auto [index, alike] : llvm::enumerate(likes))
      if (alike.any())
        ++(isSubset(alike, members) ? usage.with : usage.without)[index];
  }

  std::vector<WordsForRunLineOptions> ours;
  std::vector<unsigned> testsWithLike;
  /// The option words that set any RUN line of this test apart from the others.
  WordSet telling;
  std::map<StringRef, PrefixNameUsage> usages;
};

} // namespace

std::vector<CustomaryPrefixName>
findCustomaryNames(ArrayRef<OptionWords> runs,
                   ArrayRef<ArrayRef<RunLineOfNeighbourTest>> tests) {
  NeighbourPrefixSurvey survey(runs);
  for (ArrayRef<RunLineOfNeighbourTest> test : tests)
    survey.add(test.take_front(RunSet().size()));
  return survey.names(tests.size() > mostTestsOfSmallFolder ? 3 : 1);
}

} // namespace recheck::merge
