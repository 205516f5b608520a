// Reduces a change to the functions that the user has accepted.
//
// A function that is held back keeps its old checks, which may fail, so other
// functions cannot rely on the FileCheck variables that those checks define. In
// generated checks, the first use of such a variable becomes a definition,
// until the next full update. A hand-written check would stay weakened for good
// by that, so its function is held back too.
#include "Narrow.h"

#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/Replacements.h"
#include "recheck/testfile/VariableIndex.h"

namespace recheck::review {
namespace {

using engine::Proposal;
using testfile::Check;
using testfile::LineReplacement;
using testfile::VariableIndex;
using testfile::VariableMention;

/// Whether the proposal can be accepted function by function. False if it
/// reorders lines, resolves conflicts or changes prefixes.
bool canBeSplit(const Proposal &whole) {
  std::vector<unsigned> numbers;
  for (const Line &line : whole.after().lines())
    if (!line.isAdded())
      numbers.push_back(line.number);
  return std::ranges::adjacent_find(numbers, std::greater_equal()) ==
             numbers.end() &&
         testfile::findConflicts(whole.file().bytes()).lines.empty() &&
         llvm::all_of(whole.runs(),
                      [](const engine::FileCheckCallSummary &run) {
                        return run.prefixes == run.oldPrefixes;
                      });
}

/// The old lines, with the new checks of the functions in `taken`. Gives
/// nothing if it had to move a function from `taken` to `held`.
std::optional<Lines> takeFunctions(const Proposal &named,
                                   std::set<std::string> &taken,
                                   HoldBackReasons &held) {
  engine::FunctionNamesInReports names(named);
  Lines lines = applyReplacements(
      named.before().lines(), findReplacements(named.before(), named.after()),
      [&](const LineReplacement &each) {
        return each.unit && taken.contains(names.of(*each.unit));
      });
  auto functionOf = [&](const VariableMention &mention) {
    return names.of(mention.check->owner->unit);
  };
  // A use needs a new definition if its variable has none, or if a function
  // with new checks takes it from a held-back function. A function whose checks
  // do not change may go on using such a variable, as it always did.
  auto isUnbound = [&](const VariableMention &use) {
    return !held.contains(functionOf(use)) &&
           (use.definition == nullptr ||
            (held.contains(functionOf(*use.definition)) &&
             taken.contains(functionOf(use))));
  };

  VariableIndex whole(named.after());
  size_t countBefore = taken.size();
  for (const engine::FileCheckCallSummary &run : named.runs()) {
    if (named.generation()) {
      defineAtFirstUse(lines, run.prefixes, whole, isUnbound);
      continue;
    }
    testfile::Document mixed(lines);
    VariableIndex index(mixed.checksOf(run.prefixes));
    for (const VariableMention &use : index.firstUses(isUnbound))
      if (!whole.spellDefinition(use.name).empty() &&
          taken.erase(functionOf(use)) != 0)
        held[functionOf(use)] = fmt::format(
            "it needs the variable '{}' from checks that are held back",
            use.name);
  }
  return taken.size() == countBefore ? std::optional(std::move(lines))
                                     : std::nullopt;
}

} // namespace

Proposal narrow(const Proposal &whole, const Proposal &named,
                std::set<std::string> taken, HoldBackReasons &held) {
  // Hold back the whole test if it cannot be split, or if its `expected-*`
  // comments change. `-verify` fails a RUN line as a whole, so stale comments
  // cannot be left beside new checks.
  if (std::string name = report::expectationsName.str();
      !canBeSplit(whole) || taken.contains(name) || held.contains(name))
    for (const std::string &function : std::exchange(taken, {}))
      held[function] = "this test can only be changed as a whole";
  std::optional<Lines> lines;
  while (!lines && !taken.empty())
    lines = takeFunctions(named, taken, held);

  // Allow the checks of held-back functions to fail. The checks of an unchanged
  // function may fail too, since a variable that they use may now be undefined.
  // Its `-LABEL` must still match, or FileCheck would not reach the functions
  // below.
  engine::FunctionNamesInReports names(named);
  engine::HeldBackChanges heldBack{std::make_shared<const Proposal>(whole)};
  for (const std::string &function : llvm::make_first_range(held))
    heldBack.functions.insert(function);
  for (const Check &check : named.before().checks())
    if (std::string function = names.of(check.owner->unit);
        held.contains(function) ||
        (!taken.contains(function) &&
         check.kind != filecheck::DirectiveKind::Label))
      heldBack.mayFail.insert(named.before().lines()[check.index].number);

  Proposal part = lines ? whole.withResult(std::move(*lines))
                        : Proposal::unchanged(whole.file());
  return part.with([&](Proposal::Details &details) {
    if (details.generation)
      details.generation->narrowTo([&](const CheckedUnitId &unit) {
        return taken.contains(names.of(unit));
      });
    details.heldBack = std::move(heldBack);
  });
}

} // namespace recheck::review
