#include "SplitPrefixes.h"

#include "PrefixPlanner.h"
#include "RunLineEditor.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::edits {
namespace {

/// Adds the prefixes that resolve conflicts to `piece.runs`, but does not edit
/// the text of the RUN lines.
Error addPrefixes(
    const engine::TestWithOutputs &observed,
    engine::InputForGeneratingChecks &piece, const UpdateOptions &options,
    const decltype(engine::OptionsForProposingChecks::choose) &choose) {
  // Ignore the notes from this trial generation of checks. `propose` generates
  // the checks again later, and reports the same notes then.
  Diagnostics ignored;
  Expected<engine::RegeneratedTestDrafter> drafter =
      engine::RegeneratedTestDrafter::create(observed, piece, ignored);
  if (!drafter)
    return drafter.takeError();
  std::optional<engine::UnitSet> chosen;
  if (choose)
    if (Error error = choose(observed, drafter->placedUnits()).moveInto(chosen))
      return error;
  Expected<PrefixPlanner> planner =
      PrefixPlanner::create(observed, piece.lines, drafter->sections(), options,
                            chosen ? &*chosen : nullptr);
  if (!planner)
    return planner.takeError();
  for (auto [run, list] : llvm::zip(planner->runs(), planner->split()))
    run->prefixes = list;
  piece.runs = drafter->runs();
  return Error::success();
}

/// Lists the new prefixes for a message, as in "SSE (lines 2, 3) and AVX (line
/// 4)".
std::string listAdditions(ArrayRef<GeneratedRunLine> runs) {
  llvm::MapVector<StringRef, std::vector<std::string>> lines;
  for (const GeneratedRunLine &run : runs)
    if (run.prefixes != run.oldPrefixes)
      lines[run.prefixes.back()].push_back(std::to_string(run.line));
  std::vector<std::string> items;
  for (const auto &[prefix, numbers] : lines)
    items.push_back(fmt::format("{} (line{} {})", prefix,
                                numbers.size() > 1 ? "s" : "",
                                llvm::join(numbers, ", ")));
  return listSome(items, 12);
}

} // namespace

Error splitPrefixes(
    const engine::TestWithOutputs &observed,
    engine::InputForGeneratingChecks &piece, const UpdateOptions &options,
    const decltype(engine::OptionsForProposingChecks::choose) &choose) {
  if (Error error = addPrefixes(observed, piece, options, choose))
    return error;
  return writePrefixes(piece);
}

std::string describeSplit(const engine::TestWithOutputs &observed,
                          const UpdateOptions &options) {
  engine::InputForGeneratingChecks piece{observed.setup, observed.source,
                                         observed.runs};
  if (errorToBool(addPrefixes(observed, piece, options, nullptr)))
    return "";
  std::string additions = listAdditions(piece.runs);
  return additions.empty() ? "" : "--split-prefixes adds " + additions;
}

} // namespace recheck::edits
