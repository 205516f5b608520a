#include "Variation.h"

#include "Reading.h"

#include "llvm/Support/FileSystem.h"

namespace recheck::engine {
namespace {

formats::OutputInOtherFolder
outputOfCopy(const exec::OutputForFileCheck &output,
             const exec::Runner &runner) {
  llvm::sys::fs::UniqueID file{};
  std::ignore = llvm::sys::fs::getUniqueID(runner.sourcePath(), file);
  return {output.text, runner.privateFolders(), file.getDevice()};
}

languages::CheckSlotPlacement
withSlotsRenamed(languages::CheckSlotPlacement layout,
                 const llvm::StringMap<std::string> &names) {
  return [layout = std::move(layout),
          names](const languages::SourceWithChecks &context,
                 Diagnostics &diagnostics) {
    Expected<languages::SourceWithCheckSlots> outline =
        layout(context, diagnostics);
    if (outline)
      for (auto &piece : *outline)
        if (auto *slot = std::get_if<languages::CheckSlot>(&piece);
            slot != nullptr && names.contains(slot->name))
          slot->name = names.at(slot->name);
    return outline;
  };
}

bool knowsPath(const GeneratedRunLine &run) {
  return !run.source->earlierSteps.empty() ||
         llvm::any_of(run.source->producers, [](const lit::Command &command) {
           return llvm::any_of(command.words, [](StringRef word) {
             return word != lit::placeholder::clangHeaders &&
                    word.contains(lit::placeholder::mark);
           });
         });
}

} // namespace

Error hideVariation(const TestVersion &test, TestWithOutputs &observed) {
  assert(!test.isOnDisk && "only a copy lies in folders that we know");
  // The second copy of the test gets an empty line at the end. That changes the
  // file's checksum, which the output may contain, and moves no line.
  TestVersion twin{test.path, test.text + "\n", test.named, /*isOnDisk=*/false,
                   test.variant + 1};
  const lit::RunPlan &plan = observed.runner->plan();
  Expected<std::shared_ptr<exec::Runner>> second =
      runTest(twin, observed.plan, observed.env);
  if (!second)
    return second.takeError();
  if ((*second)->plan().calls.size() != plan.calls.size())
    return makeError(ErrorCode::Unstable, wholeFile,
                     "the test calls FileCheck more often in one run than in "
                     "another");
  std::vector<const lit::CheckCall *> calls;
  for (const GeneratedRunLine &run : observed.runs)
    calls.push_back(&(*second)->plan().calls[run.source - plan.calls.data()]);

  for (auto [run, other] : llvm::zip(observed.runs, (*second)->run(calls))) {
    if (!other->failure.empty())
      return other->failure.front();
    exec::OutputForFileCheck twinOutput{
        observed.setup.hasMarkers ? formats::markSymbolHashes(other->text)
                                  : other->text};
    run.output = &observed.markedOutputs.emplace_back(exec::OutputForFileCheck{
        markVariation(outputOfCopy(*run.output, *observed.runner),
                      outputOfCopy(twinOutput, **second)),
        run.output->errors});
  }
  std::deque<merge::OutputUnits> plain = std::exchange(observed.units, {});
  if (Error error = splitOutputs(observed))
    return error;
  // If a function's name varies with the path, it now contains a pattern. The
  // source's places for checks still have the name that the compiler printed,
  // so map that name to the new one.
  llvm::StringMap<std::string> names;
  for (auto [run, before, after] :
       llvm::zip(observed.runs, plain, observed.units)) {
    llvm::StringSet<> wanted(
        llvm::from_range,
        llvm::map_range(before, std::mem_fn(&merge::OutputUnit::name)));
    std::erase_if(after, [&](const merge::OutputUnit &unit) {
      return unit.missedByScript && !wanted.contains(unit.name) &&
             formats::revealPatterns(unit.name) == unit.name;
    });
    for (auto [was, is] : llvm::zip(before, after))
      names[was.name] = is.name = formats::revealPatterns(is.name);
    run.units = after;
  }
  for (auto &[part, layout] : observed.layouts)
    layout = withSlotsRenamed(std::move(layout), names);
  observed.setup.hasMarkers = true;
  return Error::success();
}

bool mayDependOnPath(const Document &after, const TestWithOutputs &observed) {
  if (llvm::any_of(observed.runs, [](const GeneratedRunLine &run) {
        return run.format->needsTrial(run);
      }))
    return true;
  llvm::DenseSet<StringRef> oldPatterns;
  for (const testfile::Check &check : observed.document.checks())
    oldPatterns.insert(check.pattern);
  std::vector<StringRef> texts;
  for (const testfile::Check &check : after.checks())
    if (!oldPatterns.contains(check.pattern))
      for (StringRef pattern = check.pattern; !pattern.empty();)
        if (filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
            piece.type == filecheck::PatternPiece::Type::Text)
          texts.push_back(piece.whole);
  return formats::mayHoldPath(
      texts, {.runner = *observed.runner,
              .oldText = observed.file.bytes(),
              .toolsKnowPath = llvm::any_of(observed.runs, knowsPath),
              .isFrontend = observed.setup.testKind->isFrontend});
}

} // namespace recheck::engine
