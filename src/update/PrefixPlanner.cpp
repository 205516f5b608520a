#include "recheck/update/PrefixPlanner.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/support/Text.h"
#include "recheck/update/Selection.h"

#include "llvm/ADT/MapVector.h"

namespace recheck {
namespace {

bool printsIr(const Run &run) {
  return run.kind->traits.id == KindId::IR ||
         run.kind->traits.id == KindId::Clang;
}

bool sharePrefix(const Run *a, const Run *b) {
  return llvm::any_of(a->prefixes, [&](const std::string &prefix) {
    return llvm::is_contained(b->prefixes, prefix);
  });
}

/// LLVM's script knows nothing of the RUN lines that only we take, so they do
/// not begin to share with its own.
std::vector<std::vector<Run *>> findFamilies(Section &section) {
  llvm::MapVector<const Kind *, std::array<std::vector<Run *>, 2>> byKind;
  for (Run &run : section.runs)
    if (run.kind->traits.labelsFunctions && !run.units.empty())
      byKind[run.kind][run.beyondScript ? 1 : 0].push_back(&run);

  std::vector<std::vector<Run *>> families;
  for (auto &[kind, sides] : byKind) {
    if (std::ranges::find_first_of(sides[0], sides[1], sharePrefix) !=
        sides[0].end()) {
      llvm::append_range(sides[0], std::exchange(sides[1], {}));
      llvm::sort(sides[0]);
    }
    for (std::vector<Run *> &side : sides)
      if (!side.empty())
        families.push_back(std::move(side));
  }
  return families;
}

/// Adds the words before a colon, which FileCheck would take for a directive,
/// and the names of values, which become `[[NAME:`.
void addMisreadWords(StringRef text, PrefixSet &words) {
  auto isPrefixChar = [](char c) { return isWordChar(c) || c == '-'; };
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

/// What to call a kind's common prefix, in a test that has several kinds.
StringRef wholeNameFor(KindId kind) {
  switch (kind) {
  case KindId::IR:
  case KindId::Clang:
    return "IR";
  case KindId::Asm:
    return "ASM";
  case KindId::MIR:
    return "MIR";
  default:
    return "ANALYSIS";
  }
}

} // namespace

Expected<PrefixPlanner> PrefixPlanner::create(const TestSetup &setup,
                                              Sections &sections,
                                              const lit::Plan &plan) {
  PrefixPlanner planner;
  for (const auto &section : sections)
    for (const std::vector<Run *> &runs : findFamilies(*section))
      if (Error error = planner.addFamily(runs, *section))
        return error;
  planner.readSource(setup, sections, plan);
  return planner;
}

Error PrefixPlanner::addFamily(ArrayRef<Run *> runs, const Section &section) {
  if (size_t most = RunSet().size(); runs.size() > most)
    return makeError(Code::Limit, runs[most]->line(),
                     "--merge-prefixes takes at most {} RUN lines of one kind",
                     most)
        .withHint("split the test");
  Family &family = families.emplace_back();
  llvm::StringSet<> slots;
  for (const auto &piece : section.outline)
    if (const auto *slot = std::get_if<Slot>(&piece)) {
      slots.insert(slot->name);
      family.wholeOutput |= slot->holds == Slot::Holds::AllUnits;
    }

  std::vector<ArrayRef<Unit>> outputs;
  llvm::MapVector<StringRef, RunSet> byText;
  for (auto [index, run] : llvm::enumerate(runs)) {
    family.runs.push_back(members.size());
    members.push_back(run);
    outputs.emplace_back(run->units);
    if (printsIr(*run))
      byText[run->output->text].set(index);
  }
  for (const auto &[text, same] : byText)
    family.sameOutput.push_back({same});
  family.agreement = findAgreement(
      {outputs,
       [&](StringRef name) {
         return family.wholeOutput || slots.contains(name);
       },
       [&](const Unit &kept, const Unit &next) {
         return runs.front()->kind->reconcile(kept, next, section.context);
       },
       section.context.options.mergeLines && !family.wholeOutput});
  return Error::success();
}

void PrefixPlanner::readSource(const TestSetup &setup, const Sections &sections,
                               const lit::Plan &plan) {
  auto add = [&](ArrayRef<Line> lines) {
    for (const Line &line : lines)
      source.append(line.text).push_back('\n');
  };
  const Line *copied = setup.lines.data();
  for (const auto &section : sections) {
    add({copied, section->context.lines.begin()});
    for (const auto &piece : section->outline)
      if (const auto *line = std::get_if<Line>(&piece))
        add(*line);
    copied = section->context.lines.end();
  }
  add({copied, setup.lines.data() + setup.lines.size()});

  addMisreadWords(source, reserved);
  for (const Run *run : members)
    for (const Unit &unit : run->units)
      for (StringRef text : {unit.label, unit.signature, unit.body})
        addMisreadWords(text, reserved);
  for (const lit::CheckRun &call : plan.runs) {
    reserved.insert_range(call.check.commentPrefixes);
    if (checksThisTest(call) && llvm::none_of(members, [&](const Run *run) {
          return run->source == &call;
        }))
      foreign.insert_range(call.check.prefixes);
  }
}

bool PrefixPlanner::isPinned(StringRef prefix) const {
  return foreign.contains(prefix) || filecheck::hasDirective(source, prefix);
}

std::vector<NamedPrefix>
PrefixPlanner::oldPrefixesOf(const Family &family,
                             const PrefixLists &current) const {
  llvm::MapVector<StringRef, RunSet> byName;
  for (auto [index, run] : llvm::enumerate(family.runs))
    for (const std::string &prefix : current[run])
      byName[prefix].set(index);
  std::vector<NamedPrefix> prefixes;
  for (const auto &[name, runs] : byName)
    prefixes.push_back({name.str(), runs});
  return prefixes;
}

Agreement PrefixPlanner::agreementFor(const Family &family,
                                      Caution caution) const {
  Agreement agreement = family.agreement;
  if (caution != Caution::None)
    llvm::append_range(agreement.groups, family.sameOutput);
  if (caution != Caution::Apart && !family.wholeOutput)
    return agreement;

  // So many lines that no group is ever left with two prefixes.
  constexpr size_t wholeOutputLines = 1'000'000;
  Agreement apart;
  for (const RunSet &twins : findTwins(agreement.groups, family.runs.size()))
    apart.groups.push_back({twins, wholeOutputLines});
  return apart;
}

std::vector<ChosenPrefix> PrefixPlanner::chooseFor(const Family &family,
                                                   ArrayRef<NamedPrefix> old,
                                                   Caution caution) const {
  Agreement agreement = agreementFor(family, caution);
  PrefixRequest request{.agreement = agreement,
                        .runCount = family.runs.size(),
                        .nested = caution == Caution::Nested};
  for (const NamedPrefix &prefix : old) {
    request.current.push_back(prefix.runs);
    if (isPinned(prefix.name))
      request.pinned.push_back(prefix.runs);
    if (foreign.contains(prefix.name))
      request.guarded.push_back(prefix.runs);
  }
  return choosePrefixes(request);
}

PrefixNamer PrefixPlanner::namerFor(const Family &family,
                                    ArrayRef<NamedPrefix> old) const {
  std::vector<std::vector<std::string>> arguments;
  for (size_t run : family.runs) {
    arguments.emplace_back();
    for (const lit::Command &command : members[run]->source->producers)
      llvm::append_range(arguments.back(), command.words);
  }
  KindId kind = members[family.runs.front()]->kind->traits.id;
  return {old, arguments,
          families.size() == 1 ? "CHECK" : wholeNameFor(kind).str()};
}

std::vector<NamedPrefix> PrefixPlanner::prefixesFor(const Family &family,
                                                    const PrefixLists &current,
                                                    Caution caution,
                                                    Proposal &proposal) const {
  std::vector<NamedPrefix> old = oldPrefixesOf(family, current);
  std::vector<ChosenPrefix> chosen = chooseFor(family, old, caution);

  // An old name stays with the first family that keeps it, unless the others
  // read it from another file.
  const Run &first = *members[family.runs.front()];
  PrefixSet claimed;
  PrefixSet taken;
  for (auto [index, run] : llvm::enumerate(members)) {
    const std::vector<std::string> &list = proposal.lists[index];
    if (!llvm::is_contained(family.runs, index))
      taken.insert_range(list.empty() ? current[index] : list);
    if (run->source->check.checkFile == first.source->check.checkFile)
      claimed.insert_range(list);
  }
  std::vector<NamedPrefix> named;
  auto hasName = [&](const RunSet &runs) {
    return llvm::any_of(named, [&](auto &known) { return known.runs == runs; });
  };
  auto add = [&](std::string name, const ChosenPrefix &prefix) {
    if (!prefix.carriesUnits && !isPinned(name))
      proposal.optional.insert(name);
    taken.insert(name);
    named.push_back({std::move(name), prefix.runs});
  };
  for (const ChosenPrefix &prefix : chosen)
    for (const auto &[name, runs] : old)
      if (runs == prefix.runs &&
          (isPinned(name) || (!claimed.contains(name) && !hasName(runs))))
        add(name, prefix);

  PrefixNamer namer = namerFor(family, old);
  for (const ChosenPrefix &prefix : chosen)
    if (!hasName(prefix.runs))
      add(namer.nameFor(prefix.runs, named,
                        [&](StringRef name) {
                          return !taken.contains(name) &&
                                 !reserved.contains(name) && !isPinned(name);
                        }),
          prefix);

  llvm::stable_sort(named, [](const NamedPrefix &a, const NamedPrefix &b) {
    return comesBefore(a.runs, b.runs);
  });
  return named;
}

void PrefixPlanner::proposeFor(const Family &family, const PrefixLists &current,
                               Caution caution, Proposal &proposal) const {
  std::vector<NamedPrefix> named =
      prefixesFor(family, current, caution, proposal);
  for (auto [index, run] : llvm::enumerate(family.runs)) {
    for (const NamedPrefix &prefix : named)
      if (prefix.runs[index])
        proposal.lists[run].push_back(prefix.name);
    // None of its units has a place, or it prints each in several versions.
    if (proposal.lists[run].empty())
      proposal.lists[run] = current[run];
  }
}

PrefixPlanner::Proposal PrefixPlanner::propose(const PrefixLists &current,
                                               Caution caution) const {
  Proposal proposal{PrefixLists(members.size())};
  for (const Family &family : families)
    proposeFor(family, current, caution, proposal);
  return proposal;
}

} // namespace recheck
