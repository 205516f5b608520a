// The planner knows the scripts' rule for functions. Their rules for globals
// and for captures of globals depend on far more than who agrees with whom, and
// a model of them would be a second writer. So each proposal is drafted and
// verified, and one that falls short gives way to a more cautious one.

#include "recheck/update/MergePrefixes.h"

#include "recheck/merge/RunLineEditor.h"
#include "recheck/update/Draft.h"
#include "recheck/update/Judge.h"
#include "recheck/update/PrefixPlanner.h"

#include <map>

namespace recheck {
namespace {

using Caution = PrefixPlanner::Caution;

/// A proposal starts from the prefixes at hand, so after a fall-back the next
/// one may differ. It is repeated until a second run would change nothing.
constexpr unsigned maxRounds = 4;

/// What a draft has under each prefix.
struct Census {
  llvm::StringMap<size_t> checks;
  llvm::StringMap<size_t> globals;

  size_t globalsUnder(ArrayRef<std::string> prefixes) const {
    size_t count = 0;
    for (const std::string &prefix : prefixes)
      count += globals.lookup(prefix);
    return count;
  }
};

Census takeCensus(ArrayRef<Line> draft) {
  Census census;
  bool amongGlobals = false;
  for (const Line &line : draft) {
    std::optional<CheckLine> check;
    if (line.number == 0)
      check = parseCheckLine(line.text);
    if (!check) {
      amongGlobals = line.text == ";." || line.text == "//.";
    } else if (check->pattern != "{{.*}}" || !check->suffix.empty()) {
      amongGlobals &= check->suffix.empty() &&
                      !check->pattern.starts_with("Function Attrs:");
      ++census.checks[check->prefix];
      census.globals[check->prefix] += amongGlobals ? 1 : 0;
    }
  }
  return census;
}

class Merger {
public:
  Merger(const TestSetup &setup, Sections &sections, const lit::Plan &plan,
         const TestFile &file, const PrefixPlanner &planner)
      : setup(setup), sections(sections), file(file), planner(planner),
        judge(setup, sections, plan, file, "") {}

  /// Leaves the runs with the best prefixes.
  void run() {
    PrefixLists current;
    for (const Run *run : planner.runs())
      current.push_back(run->prefixes);
    findWantedGlobals(current);
    for (unsigned round = 0; round < maxRounds; ++round) {
      PrefixLists next = choose(current);
      if (next == current)
        break;
      current = std::move(next);
    }
    apply(current);
  }

private:
  enum class Grade { Fails, LacksGlobals, NeedsRepairs, Plain };

  struct Draft {
    /// Without repairs, as LLVM's script would write it.
    std::string text;
    Census census;
    std::optional<Grade> grade;
  };

  void apply(const PrefixLists &lists) {
    for (auto [run, list] : llvm::zip(planner.runs(), lists))
      run->prefixes = list;
    for (const auto &section : sections)
      for (const Run &run : section->runs)
        section->prefixes.insert_range(run.prefixes);
  }

  Draft &draftWith(const PrefixLists &lists) {
    auto [entry, isNew] = drafts.try_emplace(lists);
    if (isNew) {
      apply(lists);
      // The pipeline meets any error again, and reports it.
      if (auto lines = llvm::expectedToOptional(makeDraft(setup, sections, {})))
        entry->second = {file.join(*lines), takeCensus(*lines)};
    }
    return entry->second;
  }

  /// A RUN line must check as many globals as it would on its own, or at least
  /// as many as its old prefixes give it.
  void findWantedGlobals(const PrefixLists &old) {
    wantedGlobals.assign(old.size(), 0);
    if (llvm::none_of(sections, [&](const auto &section) {
          return llvm::any_of(section->outline, [&](const auto &piece) {
            const auto *slot = std::get_if<Slot>(&piece);
            return slot != nullptr &&
                   slot->holds == Slot::Holds::TrailingGlobals &&
                   slot->options->globalsIn(setup.format) != CheckGlobals::None;
          });
        }))
      return;
    PrefixLists apart = planner.propose(old, Caution::Apart).lists;
    for (auto [index, wanted] : llvm::enumerate(wantedGlobals)) {
      wanted = draftWith(apart).census.globalsUnder(apart[index]);
      if (!setup.fresh)
        wanted =
            std::min(wanted, draftWith(old).census.globalsUnder(old[index]));
    }
  }

  Grade gradeOf(const PrefixLists &lists) {
    Draft &draft = draftWith(lists);
    if (draft.grade)
      return *draft.grade;
    apply(lists);
    Diagnostics ignored;
    auto accepted = llvm::expectedToOptional(judge.acceptableDraft(ignored));
    if (!accepted)
      return draft.grade.emplace(Grade::Fails);
    Census census = takeCensus(*accepted);
    for (auto [list, wanted] : llvm::zip(lists, wantedGlobals))
      if (census.globalsUnder(list) < wanted)
        return draft.grade.emplace(Grade::LacksGlobals);
    return draft.grade.emplace(file.join(*accepted) == draft.text
                                   ? Grade::Plain
                                   : Grade::NeedsRepairs);
  }

  /// The proposal without its unused prefixes, if no check hangs on them.
  PrefixLists withoutUnused(const PrefixPlanner::Proposal &proposal) {
    const Census &census = draftWith(proposal.lists).census;
    PrefixLists lists = proposal.lists;
    for (std::vector<std::string> &list : lists)
      std::erase_if(list, [&](StringRef prefix) {
        return proposal.optional.contains(prefix) &&
               !census.checks.contains(prefix);
      });
    bool harmless =
        llvm::none_of(lists, [](const auto &list) { return list.empty(); }) &&
        draftWith(lists).census.checks == census.checks;
    return harmless ? lists : proposal.lists;
  }

  /// The boldest of the proposals that earn the best grade.
  PrefixLists choose(const PrefixLists &current) {
    std::optional<PrefixLists> best;
    auto consider = [&](const PrefixLists &lists) {
      if (!best || gradeOf(lists) > gradeOf(*best))
        best = lists;
      return gradeOf(*best) == Grade::Plain;
    };
    for (Caution caution :
         {Caution::None, Caution::OwnPrefix, Caution::Nested, Caution::Apart}) {
      PrefixPlanner::Proposal proposal = planner.propose(current, caution);
      if (consider(withoutUnused(proposal)) || consider(proposal.lists))
        return *best;
    }
    // A conflict may be no more than a warning, so the prefixes at hand can
    // pass without being good. They are the last resort.
    if (gradeOf(*best) == Grade::Fails)
      consider(current);
    return *best;
  }

  const TestSetup &setup;
  Sections &sections;
  const TestFile &file;
  const PrefixPlanner &planner;
  Judge judge;
  std::map<PrefixLists, Draft> drafts;
  std::vector<size_t> wantedGlobals;
};

} // namespace

Error mergePrefixes(TestSetup &setup, Sections &sections, const lit::Plan &plan,
                    const TestFile &file) {
  if (!setup.onlyFunction.empty())
    return makeError(Code::BadInput, commandLine,
                     "--merge-prefixes moves the checks of every function, so "
                     "it cannot go with --function")
        .withHint("leave out --function");
  Expected<PrefixPlanner> planner =
      PrefixPlanner::create(setup, sections, plan);
  if (!planner)
    return planner.takeError();
  if (!planner->runs().empty())
    Merger(setup, sections, plan, file, *planner).run();

  std::vector<Run> runs = takeRuns(sections);
  for (const Run &run : runs)
    if (run.prefixes != run.source->check.prefixes)
      if (Error error =
              setCheckPrefixes(setup.lines, plan, *run.source, run.prefixes))
        return error;
  return Section::divide(setup, std::move(runs)).moveInto(sections);
}

void noteUnsharedRuns(const Sections &sections, Diagnostics &diagnostics) {
  for (const auto &section : sections) {
    std::map<const Kind *, PrefixSet> seen;
    const Run *second = nullptr;
    bool shares = false;
    for (const Run &run : section->runs) {
      if (second == nullptr && seen.contains(run.kind) &&
          run.kind->traits.labelsFunctions)
        second = &run;
      for (const std::string &prefix : run.prefixes)
        shares |= !seen[run.kind].insert(prefix).second;
    }
    if (second != nullptr && !shares)
      diagnostics.push_back(
          makeNote(second->line(),
                   "no lines can be shared, since no RUN lines share a prefix")
              .withHint(
                  "--merge-prefixes adds shared prefixes where they pay"));
  }
}

} // namespace recheck
