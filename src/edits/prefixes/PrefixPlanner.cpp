#include "PrefixPlanner.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace recheck::edits {
namespace {

/// The most prefixes on one RUN line. A reader cannot keep more in mind.
constexpr size_t usualMaxPrefixes = 4;

bool sharePrefix(const GeneratedRunLine *a, const GeneratedRunLine *b) {
  return llvm::any_of(a->prefixes, [&](const std::string &prefix) {
    return llvm::is_contained(b->prefixes, prefix);
  });
}

bool isOneUnit(const GeneratedRunLine &run) {
  return run.format->traits.units == languages::OutputSplitGranularity::Whole;
}

/// Groups the RUN lines that may share prefixes, by output format. RUN lines
/// that LLVM's script would ignore get a group of their own, unless they
/// already share a prefix with a RUN line that the script takes.
std::vector<std::vector<GeneratedRunLine *>> findGroups(TestSection &section) {
  llvm::MapVector<const formats::OutputFormat *,
                  std::array<std::vector<GeneratedRunLine *>, 2>>
      byKind;
  for (GeneratedRunLine &run : section.runs)
    if ((run.format->hasFunctions() || isOneUnit(run)) && !run.units.empty())
      byKind[run.format][run.missedByScript ? 1 : 0].push_back(&run);

  std::vector<std::vector<GeneratedRunLine *>> groups;
  for (auto &[kind, sides] : byKind) {
    if (std::ranges::find_first_of(sides[0], sides[1], sharePrefix) !=
        sides[0].end()) {
      llvm::append_range(sides[0], std::exchange(sides[1], {}));
      llvm::sort(sides[0]);
    }
    for (std::vector<GeneratedRunLine *> &side : sides)
      if (!side.empty())
        groups.push_back(std::move(side));
  }
  return groups;
}

merge::OptionWords optionsOf(const GeneratedRunLine &run) {
  std::vector<std::string> arguments;
  for (size_t step : run.source->earlierSteps)
    for (const lit::Command &command : run.plan->steps[step].pipeline.commands)
      llvm::append_range(arguments, command.words);
  for (const lit::Command &command : run.source->producers)
    llvm::append_range(arguments, command.words);
  return merge::wordsForOptions(arguments);
}

/// Adds to `words` the names in `text` that cannot be new prefixes: the words
/// before a colon, which FileCheck would take for a directive, and the names of
/// values, which become `[[NAME:`.
void addMisreadWords(StringRef text, PrefixSet &words) {
  using filecheck::isPrefixChar;
  while (!text.empty()) {
    bool isValue = consumeWhile(text, std::not_fn(isPrefixChar)).ends_with("%");
    StringRef word = consumeWhile(text, isPrefixChar);
    if (word.empty() || !isAlpha(word.front()))
      continue;
    if (isValue)
      words.insert(word.upper());
    else if (text.starts_with(":"))
      words.insert(word);
  }
}

} // namespace

Expected<PrefixPlanner>
PrefixPlanner::create(const engine::TestWithOutputs &observed,
                      ArrayRef<Line> lines, TestSections &sections,
                      const UpdateOptions &options,
                      const engine::UnitSet *chosen) {
  PrefixPlanner planner;
  planner.maxPrefixes = options.maxPrefixes;
  for (TestSection &section : sections)
    for (const std::vector<GeneratedRunLine *> &runs : findGroups(section))
      if (Error error = planner.addGroup(runs, section, chosen))
        return error;
  for (RunLineGroup &group : planner.groups)
    if (group.runs.size() > 1)
      group.customary = merge::findCustomaryNames(
          group.options,
          options.neighbours->of(observed.setup.path, observed.env));
  planner.readSource(lines, sections, observed.runner->plan());
  return planner;
}

Error PrefixPlanner::addGroup(ArrayRef<GeneratedRunLine *> runs,
                              const TestSection &section,
                              const engine::UnitSet *chosen) {
  if (size_t most = RunSet().size(); runs.size() > most)
    return makeError(
               ErrorCode::Limit, runs[most]->line,
               "prefixes can be chosen for at most {} RUN lines of one kind",
               most)
        .withHint("split the test");
  RunLineGroup &group = groups.emplace_back();
  // Plain text or a tool's report is checked as a whole, and not by function.
  // So RUN lines whose outputs differ can share only single lines of checks.
  bool isWhole = isOneUnit(*runs.front());
  llvm::StringSet<> slots;
  for (const auto &piece : section.outline)
    if (const auto *slot = std::get_if<languages::CheckSlot>(&piece)) {
      slots.insert(slot->name);
      group.wholeOutput |= slot->holds == languages::CheckSlot::Holds::AllUnits;
    }

  std::vector<ArrayRef<merge::OutputUnit>> outputs;
  llvm::MapVector<StringRef, RunSet> byText;
  for (auto [index, run] : llvm::enumerate(runs)) {
    group.runs.push_back(members.size());
    members.push_back(run);
    outputs.emplace_back(run->units);
    group.options.push_back(optionsOf(*run));
    if (run->format->traits.hasGlobals)
      byText[run->output->text].set(index);
  }
  for (const auto &[text, same] : byText)
    group.sameOutput.push_back({same});
  group.agreement = merge::findAgreement(
      {outputs,
       [&](StringRef name) {
         return chosen != nullptr
                    ? chosen->contains({section.part, name.str()})
                    : isWhole || group.wholeOutput || slots.contains(name);
       },
       [&](const merge::OutputUnit &kept, const merge::OutputUnit &next) {
         return runs.front()->format->reconcile(kept, next, section.context);
       },
       (isWhole || section.context.options.mergeLines) && !group.wholeOutput});
  return Error::success();
}

void PrefixPlanner::readSource(ArrayRef<Line> lines,
                               const TestSections &sections,
                               const lit::RunPlan &plan) {
  auto add = [&](ArrayRef<Line> some) { source += textOf(some); };
  const Line *copied = lines.begin();
  for (const auto &section : sections) {
    add({copied, section.context.lines.begin()});
    for (const auto &piece : section.outline)
      if (const auto *line = std::get_if<Line>(&piece))
        add(*line);
    copied = section.context.lines.end();
  }
  add({copied, lines.end()});

  for (const TestSection &section : sections)
    for (const GeneratedRunLine &run : section.runs)
      if (!llvm::is_contained(members, &run) && !run.units.empty())
        ofFixedRuns.insert_range(run.prefixes);

  addMisreadWords(source, reserved);
  for (const GeneratedRunLine *run : members)
    for (const merge::OutputUnit &unit : run->units)
      for (StringRef text : {unit.label, unit.signature, unit.body})
        addMisreadWords(text, reserved);
  for (const lit::CheckCall &call : plan.calls) {
    reserved.insert_range(call.check.commentPrefixes);
    if (call.readsTest() &&
        llvm::none_of(members, [&](const GeneratedRunLine *run) {
          return run->source == &call;
        }))
      foreign.insert_range(call.check.prefixes);
  }
}

bool PrefixPlanner::isPinned(StringRef prefix) const {
  return foreign.contains(prefix) || filecheck::hasDirective(source, prefix);
}

bool PrefixPlanner::canBeNew(StringRef prefix) const {
  return !reserved.contains(prefix) && !isPinned(prefix);
}

std::vector<PrefixWithRunLines>
PrefixPlanner::oldPrefixesOf(const RunLineGroup &group,
                             const PrefixLists &current) const {
  llvm::MapVector<StringRef, RunSet> byName;
  for (auto [index, run] : llvm::enumerate(group.runs))
    for (const std::string &prefix : current[run])
      if (!isOneUnit(*members[run]) || !ofFixedRuns.contains(prefix))
        byName[prefix].set(index);
  std::vector<PrefixWithRunLines> prefixes;
  for (const auto &[name, runs] : byName)
    prefixes.push_back({name.str(), runs});
  return prefixes;
}

RunLinesWithEqualOutput
PrefixPlanner::agreementFor(const RunLineGroup &group,
                            PrefixSharing sharing) const {
  RunLinesWithEqualOutput agreement = group.agreement;
  if (sharing != PrefixSharing::Full)
    llvm::append_range(agreement.groups, group.sameOutput);
  if (sharing != PrefixSharing::None && !group.wholeOutput)
    return agreement;

  // An output that must be checked under a single prefix counts as this many
  // check lines. That is so many that splitting it never pays.
  constexpr size_t wholeOutputLines = 1'000'000;
  RunLinesWithEqualOutput apart;
  for (const RunSet &twins :
       merge::findTwins(agreement.groups, group.runs.size()))
    apart.groups.push_back({twins, wholeOutputLines});
  return apart;
}

std::vector<merge::ChosenSharedPrefix> PrefixPlanner::chooseFor(
    const RunLineGroup &group, ArrayRef<PrefixWithRunLines> old,
    const merge::PrefixNamer &namer, PrefixSharing sharing) const {
  RunLinesWithEqualOutput agreement = agreementFor(group, sharing);
  merge::PrefixChoiceInput request{.agreement = agreement,
                                   .namer = namer,
                                   .nested = sharing == PrefixSharing::Nested};
  for (size_t run : group.runs)
    request.limits.push_back(
        maxPrefixes != 0
            ? maxPrefixes
            : std::max(usualMaxPrefixes, members[run]->oldPrefixes.size()));
  for (const PrefixWithRunLines &prefix : old) {
    request.current.push_back(prefix.runs);
    if (isPinned(prefix.name))
      request.pinned.push_back(prefix.runs);
    if (foreign.contains(prefix.name))
      request.guarded.push_back(prefix.runs);
  }
  return merge::choosePrefixes(request);
}

merge::PrefixNamer
PrefixPlanner::namerFor(const RunLineGroup &group,
                        ArrayRef<PrefixWithRunLines> old) const {
  StringRef formatName = members[group.runs.front()]->format->traits.name;
  return {{old, group.customary, group.options},
          groups.size() == 1 ? "CHECK" : formatName.str()};
}

std::vector<PrefixWithRunLines>
PrefixPlanner::prefixesFor(const RunLineGroup &group,
                           const PrefixLists &current, PrefixSharing sharing,
                           Plan &planned) const {
  std::vector<PrefixWithRunLines> old = oldPrefixesOf(group, current);
  merge::PrefixNamer namer = namerFor(group, old);
  std::vector<merge::ChosenSharedPrefix> chosen =
      chooseFor(group, old, namer, sharing);

  // An old prefix name stays with the first group of RUN lines that keeps it,
  // unless the other groups read their checks from another file.
  const GeneratedRunLine &first = *members[group.runs.front()];
  PrefixSet claimed;
  PrefixSet taken;
  for (auto [index, run] : llvm::enumerate(members)) {
    const std::vector<std::string> &list = planned.lists[index];
    if (!llvm::is_contained(group.runs, index))
      taken.insert_range(list.empty() ? current[index] : list);
    if (run->source->check.checkFile == first.source->check.checkFile)
      claimed.insert_range(list);
  }
  std::vector<PrefixWithRunLines> named;
  auto hasName = [&](const RunSet &runs) {
    return llvm::any_of(named, [&](auto &known) { return known.runs == runs; });
  };
  auto add = [&](std::string name, const merge::ChosenSharedPrefix &prefix) {
    if (!prefix.carriesUnits && !isPinned(name))
      planned.optional.insert(name);
    taken.insert(name);
    named.push_back({std::move(name), prefix.runs});
  };
  for (const merge::ChosenSharedPrefix &prefix : chosen)
    for (const auto &[name, runs] : old)
      if (runs == prefix.runs &&
          (isPinned(name) || (!claimed.contains(name) && !hasName(runs))))
        add(name, prefix);

  std::erase_if(chosen, [&](const merge::ChosenSharedPrefix &prefix) {
    return hasName(prefix.runs);
  });
  std::vector<std::string> names = namer.name(
      llvm::map_to_vector(chosen,
                          std::mem_fn(&merge::ChosenSharedPrefix::runs)),
      [&](StringRef name) { return !taken.contains(name) && canBeNew(name); });
  for (auto [name, prefix] : llvm::zip(names, chosen))
    add(name, prefix);

  llvm::stable_sort(
      named, [](const PrefixWithRunLines &a, const PrefixWithRunLines &b) {
        return merge::comesBefore(a.runs, b.runs);
      });
  return named;
}

void PrefixPlanner::planFor(const RunLineGroup &group,
                            const PrefixLists &current, PrefixSharing sharing,
                            Plan &planned) const {
  std::vector<PrefixWithRunLines> named =
      prefixesFor(group, current, sharing, planned);
  for (auto [index, run] : llvm::enumerate(group.runs)) {
    for (const PrefixWithRunLines &prefix : named)
      if (prefix.runs[index])
        planned.lists[run].push_back(prefix.name);
    // A RUN line keeps its prefixes if it got no new ones: none of its
    // functions has a place for checks, or it prints each in several versions.
    if (planned.lists[run].empty())
      planned.lists[run] = current[run];
  }
}

PrefixPlanner::Plan PrefixPlanner::plan(const PrefixLists &current,
                                        PrefixSharing sharing) const {
  Plan planned{PrefixLists(members.size())};
  for (const RunLineGroup &group : groups)
    planFor(group, current, sharing, planned);
  return planned;
}

PrefixLists PrefixPlanner::split() const {
  PrefixLists lists;
  PrefixSet taken;
  for (const GeneratedRunLine *run : members)
    taken.insert_range(lists.emplace_back(run->prefixes));
  for (const RunLineGroup &group : groups) {
    std::vector<PrefixWithRunLines> old = oldPrefixesOf(group, lists);
    merge::PrefixNamer namer = namerFor(group, old);
    std::vector<RunSet> sets = merge::chooseSplits(
        group.agreement, namer,
        llvm::map_to_vector(old, std::mem_fn(&PrefixWithRunLines::runs)),
        group.runs.size());
    std::vector<std::string> names = namer.name(sets, [&](StringRef name) {
      return !taken.contains(name) && canBeNew(name);
    });
    taken.insert_range(names);
    for (auto [name, runs] : llvm::zip(names, sets))
      for (auto [index, run] : llvm::enumerate(group.runs))
        if (runs[index])
          lists[run].push_back(name);
  }
  return lists;
}

} // namespace recheck::edits
