#include "SecondCopy.h"

#include "Reading.h"
#include "Variation.h"

#include "llvm/Support/FileSystem.h"

namespace recheck::engine {
namespace {

CopyOutput outputOfCopy(const exec::Output &output,
                        const Execution &execution) {
  llvm::sys::fs::UniqueID file{};
  std::ignore =
      llvm::sys::fs::getUniqueID(execution.runner().sourcePath(), file);
  return {output.text, execution.runner().privateFolders(), file.getDevice()};
}

languages::Layout withSlotsRenamed(languages::Layout layout,
                                   const llvm::StringMap<std::string> &names) {
  return [layout = std::move(layout), names](const languages::Context &context,
                                             Diagnostics &diagnostics) {
    Expected<languages::Outline> outline = layout(context, diagnostics);
    if (outline)
      for (auto &piece : *outline)
        if (auto *slot = std::get_if<languages::EmptySlot>(&piece);
            slot != nullptr && names.contains(slot->name))
          slot->name = names.at(slot->name);
    return outline;
  };
}

} // namespace

Error hideVariation(const Test &test, Observed &observed) {
  assert(!test.isOnDisk && "only a copy lies in folders that we know");
  // One more line at the end changes the checksum, and moves nothing.
  Test twin{test.path, test.text + "\n", test.named, /*isOnDisk=*/false,
            test.variant + 1};
  const lit::Plan &plan = observed.execution->plan();
  Expected<std::shared_ptr<Execution>> second =
      Execution::start(twin, plan, observed.bench);
  if (!second)
    return second.takeError();
  std::vector<const lit::CheckCall *> calls;
  for (const Run &run : observed.runs)
    calls.push_back(&(*second)->plan().calls[run.source - plan.calls.data()]);

  for (auto [run, other] : llvm::zip(observed.runs, (*second)->run(calls))) {
    if (!other->failure.empty())
      return other->failure.front();
    run.output = &observed.markedOutputs.emplace_back(exec::Output{
        markVariation(outputOfCopy(*run.output, *observed.execution),
                      outputOfCopy(*other, **second)),
        run.output->errors});
  }
  std::deque<merge::Units> plain = std::exchange(observed.units, {});
  if (Error error = splitOutputs(observed))
    return error;
  // The survey has placed the units under the names that the compiler knows.
  llvm::StringMap<std::string> names;
  for (auto [run, before, after] :
       llvm::zip(observed.runs, plain, observed.units)) {
    llvm::StringSet<> wanted(
        llvm::from_range,
        llvm::map_range(before, std::mem_fn(&merge::Unit::name)));
    std::erase_if(after, [&](const merge::Unit &unit) {
      return unit.missedByScript && !wanted.contains(unit.name) &&
             revealPatterns(unit.name) == unit.name;
    });
    for (auto [was, is] : llvm::zip(before, after))
      names[was.name] = is.name = revealPatterns(is.name);
    run.units = after;
  }
  for (auto &[part, layout] : observed.layouts)
    layout = withSlotsRenamed(std::move(layout), names);
  observed.setup.hasMarkers = true;
  return Error::success();
}

} // namespace recheck::engine
