#include "recheck/review/AcceptFilter.h"

#include "Narrow.h"
#include "recheck/engine/Gate.h"
#include "recheck/report/Changes.h"
#include "recheck/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace recheck::review {
namespace {

using edits::Proposal;
using report::FunctionChange;

/// The changed functions of a test. `named` is `report::byFunction` of
/// `proposal`.
std::vector<FunctionToReview> itemsOf(const std::string &path,
                                      const Proposal &proposal,
                                      const Proposal &named,
                                      const engine::TestEnvironment &env) {
  engine::FunctionNamesInReports names(named);
  llvm::StringMap<std::string> texts;
  for (const engine::Document *document : {&named.before(), &named.after()})
    for (const testfile::Check &check : document->checks())
      texts[names.of(check.owner->unit)] +=
          fmt::format("{:d}{}\n", document == &named.after(),
                      document->lines()[check.index].text);

  std::vector<FunctionToReview> items;
  llvm::StringMap<size_t> positions;
  std::vector<FunctionChange> changes =
      classifyChanges(proposal, report::WhetherToComputeDiffs::AsWritten,
                      report::costToolsOf(env));
  std::ranges::stable_sort(changes, {}, &FunctionChange::rank);
  for (FunctionChange &change : changes) {
    if (change.function == report::expectationsName)
      texts[change.function] = change.gist;
    auto [known, isNew] = positions.try_emplace(change.function, items.size());
    if (isNew)
      items.push_back({path,
                       change.function,
                       {},
                       llvm::xxh3_64bits(absolutePath(path) + "\n" +
                                         texts[change.function])});
    items[known->second].changes.push_back(std::move(change));
  }
  return items;
}

/// Makes a note for each function that keeps its old checks, with its line and
/// the reason.
Diagnostics describe(const HoldBackReasons &reasons, const Proposal &named) {
  engine::FunctionNamesInReports names(named);
  llvm::StringMap<unsigned> places;
  for (const engine::Document *document : {&named.before(), &named.after()})
    for (const testfile::Check &check : document->checks())
      places.try_emplace(names.of(check.owner->unit),
                         document->placeOf(check.index));
  Diagnostics notes;
  for (const auto &[function, reason] : reasons)
    notes.push_back(makeNote(places.lookup(function), "held back {}: {}",
                             function.empty() ? "the checks outside functions"
                                              : "'" + function + "'",
                             reason));
  std::ranges::stable_sort(
      notes, {}, [](const Diagnostic &note) { return note.place.line; });
  return notes;
}

} // namespace

ReviewJudge byClass(std::vector<report::ChangeClass> classes) {
  return [classes = std::move(classes)](
             const FunctionToReview &item) -> std::optional<std::string> {
    std::vector<StringRef> reasons;
    auto add = [&](StringRef key) {
      if (!llvm::is_contained(reasons, key))
        reasons.push_back(key);
    };
    for (const FunctionChange &change : item.changes) {
      if (!llvm::is_contained(classes, change.changeClass))
        add(report::nameOf(change.changeClass).key);
      for (const report::ReviewFlag &flag : change.flags)
        add(flag.name().key);
    }
    if (reasons.empty())
      return std::nullopt;
    return llvm::join(reasons, ", ");
  };
}

engine::ProposalFilter keepAccepted(ReviewJudge judge) {
  return
      [judge = std::move(judge)](const std::string &path, const Proposal &whole,
                                 const engine::TestEnvironment &env,
                                 Diagnostics &) -> std::optional<Proposal> {
        Proposal named = report::byFunction(whole);
        std::set<std::string> taken;
        HoldBackReasons reasons;
        for (const FunctionToReview &item : itemsOf(path, whole, named, env))
          if (std::optional<std::string> reason = judge(item))
            reasons[item.function] = std::move(*reason);
          else
            taken.insert(item.function);
        if (reasons.empty())
          return whole;
        return narrow(whole, named, std::move(taken), reasons)
            .with([&](Proposal::Details &details) {
              llvm::append_range(details.notes, describe(reasons, named));
            });
      };
}

engine::ProposalFilter
listItems(std::function<void(std::vector<FunctionToReview>)> use) {
  return [use = std::move(use)](const std::string &path, const Proposal &whole,
                                const engine::TestEnvironment &env,
                                Diagnostics &notes) -> std::optional<Proposal> {
    std::vector<FunctionToReview> items =
        itemsOf(path, whole, report::byFunction(whole), env);
    if (items.empty())
      notes.push_back(
          makeNote(wholeFile, "only the layout of the checks would change")
              .withHint("a plain update writes that"));
    use(std::move(items));
    return std::nullopt;
  };
}

} // namespace recheck::review
