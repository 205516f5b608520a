// Chooses the prefixes for `--merge-prefixes` by trying the plans of
// `PrefixPlanner`. The planner knows which prefix LLVM's scripts give a
// function's checks. Their rules for globals depend on far more than which RUN
// lines agree, and predicting them would duplicate the code that writes checks.
// So the checks are generated and verified under each plan. If a plan falls
// short, one that shares fewer checks is tried.

#include "MergePrefixes.h"

#include "PrefixPlanner.h"
#include "RunLineEditor.h"
#include "recheck/engine/Propose.h"
#include "recheck/testfile/Footer.h"

namespace recheck::edits {
namespace {

using engine::GeneratedRunLine;
using engine::TestSection;
using languages::CheckSlot;
using PrefixSharing = PrefixPlanner::PrefixSharing;

/// The most times that prefixes are planned. A plan starts from the current
/// prefixes, so after a fall-back the next plan may differ. Planning is
/// repeated until a second run would change nothing.
constexpr unsigned maxRounds = 4;

/// How many generated checks a regenerated test has under each prefix.
struct CheckCountByPrefix {
  llvm::StringMap<size_t> checks;
  llvm::StringMap<size_t> globals;

  size_t globalsUnder(ArrayRef<std::string> prefixes) const {
    size_t count = 0;
    for (const std::string &prefix : prefixes)
      count += globals.lookup(prefix);
    return count;
  }
};

CheckCountByPrefix countChecks(const testfile::Document &draft) {
  CheckCountByPrefix counts;
  for (const testfile::CheckBlock &block : draft.blocks()) {
    const LineOwner &owner = block.owner();
    if (owner.role == LineOwner::Role::Footer ||
        !draft.lines()[block.checks.front().index].isAdded())
      continue;
    counts.checks[owner.prefix] += block.checks.size();
    counts.globals[owner.prefix] +=
        owner.role == LineOwner::Role::Globals ? block.checks.size() : 0;
  }
  return counts;
}

/// Generates the checks under each candidate assignment of prefixes to RUN
/// lines, and picks the best assignment.
class PrefixMerger {
public:
  PrefixMerger(const engine::TestWithOutputs &observed,
               engine::RegeneratedTestDrafter &drafter,
               const PrefixPlanner &planner)
      : observed(observed), drafter(drafter), planner(planner) {}

  /// Tries the ways of sharing prefixes, and leaves the RUN lines with the
  /// best.
  void run() {
    PrefixLists current;
    for (const GeneratedRunLine *run : planner.runs())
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
  /// How well the checks work under a choice of prefixes, from the worst to the
  /// best.
  enum class PrefixChoiceGrade { Fails, LacksGlobals, NeedsRepairs, Plain };

  void apply(const PrefixLists &lists) {
    for (auto [run, list] : llvm::zip(planner.runs(), lists))
      run->prefixes = list;
    for (TestSection &section : drafter.sections())
      for (const GeneratedRunLine &run : section.runs)
        section.prefixes.insert_range(run.prefixes);
  }

  /// How many checks each prefix gets if the RUN lines have the prefixes
  /// `lists`, and the checks are generated exactly as by LLVM's script.
  const CheckCountByPrefix &countsWith(const PrefixLists &lists) {
    auto [entry, isNew] = counts.try_emplace(lists);
    if (isNew) {
      apply(lists);
      // Ignore an error in this trial. It recurs when the final checks are
      // generated, and is reported then.
      if (auto draft = llvm::expectedToOptional(drafter.draft({})))
        entry->second = countChecks(*draft);
    }
    return entry->second;
  }

  bool checksGlobals(const TestSection &section) const {
    return llvm::any_of(section.outline, [&](const auto &piece) {
      const auto *slot = std::get_if<CheckSlot>(&piece);
      return slot != nullptr &&
             slot->holds == CheckSlot::Holds::TrailingGlobals &&
             slot->options->globalsIn(observed.setup.quirks) !=
                 testfile::CheckGlobalsMode::None;
    });
  }

  /// Sets `wantedGlobals`: how many checks of globals each RUN line must have.
  /// That is as many as it would get on its own, or as many as its old prefixes
  /// give it, if those are fewer.
  void findWantedGlobals(const PrefixLists &old) {
    wantedGlobals.assign(old.size(), 0);
    if (llvm::none_of(drafter.sections(), [&](const TestSection &section) {
          return checksGlobals(section);
        }))
      return;
    PrefixLists apart = planner.plan(old, PrefixSharing::None).lists;
    for (auto [index, wanted] : llvm::enumerate(wantedGlobals)) {
      wanted = countsWith(apart).globalsUnder(apart[index]);
      if (observed.setup.mode == engine::ReasonForWritingChecks::Update)
        wanted = std::min(wanted, countsWith(old).globalsUnder(old[index]));
    }
  }

  PrefixChoiceGrade gradeAfresh(const PrefixLists &lists) {
    apply(lists);
    auto draft = llvm::expectedToOptional(chooseDraft(observed, drafter));
    if (!draft || draft->quality == engine::GeneratedChecksQuality::Fails ||
        leavesGaps(observed, drafter, draft->document))
      return PrefixChoiceGrade::Fails;
    CheckCountByPrefix written = countChecks(draft->document);
    for (auto [list, wanted] : llvm::zip(lists, wantedGlobals))
      if (written.globalsUnder(list) < wanted)
        return PrefixChoiceGrade::LacksGlobals;
    return draft->quality == engine::GeneratedChecksQuality::Plain
               ? PrefixChoiceGrade::Plain
               : PrefixChoiceGrade::NeedsRepairs;
  }

  PrefixChoiceGrade gradeOf(const PrefixLists &lists) {
    auto [entry, isNew] = grades.try_emplace(lists);
    if (isNew)
      entry->second = gradeAfresh(lists);
    return entry->second;
  }

  /// The plan's prefix lists without the unused prefixes, unless dropping those
  /// changes how many checks another prefix gets.
  PrefixLists withoutUnused(const PrefixPlanner::Plan &plan) {
    const CheckCountByPrefix &planned = countsWith(plan.lists);
    PrefixLists lists = plan.lists;
    for (std::vector<std::string> &list : lists)
      std::erase_if(list, [&](StringRef prefix) {
        return plan.optional.contains(prefix) &&
               !planned.checks.contains(prefix);
      });
    bool harmless =
        llvm::none_of(lists, [](const auto &list) { return list.empty(); }) &&
        countsWith(lists).checks == planned.checks;
    return harmless ? lists : plan.lists;
  }

  /// Tries plans in which the RUN lines share fewer and fewer checks, and takes
  /// the first with the best grade. So `CHECK,A` and `CHECK,B` win over plain
  /// `A` and `B`, unless they lose checks of globals that the latter keep.
  PrefixLists choose(const PrefixLists &current) {
    std::optional<PrefixLists> best;
    auto consider = [&](const PrefixLists &lists) {
      if (!best || gradeOf(lists) > gradeOf(*best))
        best = lists;
      return gradeOf(*best) == PrefixChoiceGrade::Plain;
    };
    for (PrefixSharing sharing : {PrefixSharing::Full, PrefixSharing::OwnPrefix,
                                  PrefixSharing::Nested, PrefixSharing::None}) {
      PrefixPlanner::Plan plan = planner.plan(current, sharing);
      if (consider(withoutUnused(plan)) || consider(plan.lists))
        return *best;
    }
    // Keep the current prefixes only as a last resort. They can pass without
    // being good, since a conflict between RUN lines may be just a warning.
    if (gradeOf(*best) == PrefixChoiceGrade::Fails)
      consider(current);
    return *best;
  }

  const engine::TestWithOutputs &observed;
  engine::RegeneratedTestDrafter &drafter;
  const PrefixPlanner &planner;
  std::map<PrefixLists, CheckCountByPrefix> counts;
  std::map<PrefixLists, PrefixChoiceGrade> grades;
  std::vector<size_t> wantedGlobals;
};

} // namespace

Error mergePrefixes(const engine::TestWithOutputs &observed,
                    engine::InputForGeneratingChecks &piece,
                    const UpdateOptions &options) {
  // Remove the footer that lists unused prefixes, even where LLVM's script
  // would leave it, since it has the old prefixes.
  removeFooter(piece.lines);
  // Ignore the notes from this trial generation of checks. `propose` generates
  // the checks again later, and reports the same notes then.
  Diagnostics ignored;
  Expected<engine::RegeneratedTestDrafter> drafter =
      engine::RegeneratedTestDrafter::create(observed, piece, ignored);
  if (!drafter)
    return drafter.takeError();
  Expected<PrefixPlanner> planner = PrefixPlanner::create(
      observed, piece.lines, drafter->sections(), options);
  if (!planner)
    return planner.takeError();
  if (!planner->runs().empty())
    PrefixMerger(observed, *drafter, *planner).run();

  piece.runs = drafter->runs();
  for (const GeneratedRunLine &run : piece.runs)
    if (options.maxPrefixes != 0 && run.prefixes.size() > options.maxPrefixes)
      piece.notes.push_back(
          makeWarning(run.line, "this RUN line keeps {} prefixes",
                      run.prefixes.size())
              .withHint("one stays if a hand-written check or another "
                        "FileCheck call uses it"));
  return writePrefixes(piece);
}

Error noteUnsharedRuns(const engine::TestWithOutputs &observed,
                       engine::InputForGeneratingChecks &piece) {
  if (!observed.setup.options.mergeLines)
    return Error::success();
  std::map<std::pair<StringRef, const formats::OutputFormat *>, PrefixSet> seen;
  const GeneratedRunLine *second = nullptr;
  for (const GeneratedRunLine &run : piece.runs) {
    auto [entry, isFirst] = seen.try_emplace({run.part, run.format});
    if (!isFirst && second == nullptr && run.format->hasFunctions())
      second = &run;
    for (const std::string &prefix : run.prefixes)
      if (!entry->second.insert(prefix).second)
        return Error::success();
  }
  if (second != nullptr)
    piece.notes.push_back(
        makeNote(second->line,
                 "no lines can be shared, since no RUN lines share a prefix")
            .withHint("--merge-prefixes adds shared prefixes where they pay"));
  return Error::success();
}

} // namespace recheck::edits
