#include "recheck/exec/Runner.h"

#include "ExecutionFolder.h"
#include "TestCopy.h"
#include "Workspace.h"
#include "recheck/lit/Effects.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <deque>
#include <map>
#include <set>

namespace recheck::exec {
namespace {

/// Calls that share steps, and so run one after another in one workspace.
struct Chain {
  std::set<size_t> steps;
  /// By their steps.
  std::multimap<size_t, const lit::CheckCall *> calls;
  std::optional<Workspace> workspace;
  /// What each step wrote to the standard error, if anything.
  std::map<size_t, std::string> errors;
  /// The last step that was started.
  size_t reached = 0;
};

/// The step after `index` that the shell goes on with; that is the first of the
/// next RUN line if none of this one is left.
size_t stepAfter(ArrayRef<lit::Step> steps, size_t index, bool succeeded) {
  using enum lit::Pipeline::Then;
  while (steps[index].pipeline.then == (succeeded ? IfFailed : IfSucceeded))
    ++index;
  return index + 1;
}

/// Whether the failure of a step leaves its RUN line a way to succeed.
bool canRecover(ArrayRef<lit::Step> steps, size_t index, Code code) {
  return llvm::is_contained({Code::ToolFailed, Code::ToolCrashed,
                             Code::MissingTool, Code::System},
                            code) &&
         steps[stepAfter(steps, index, false) - 1].pipeline.then !=
             lit::Pipeline::Then::End;
}

class PlanRunner final : public Runner {
public:
  PlanRunner(const lit::Plan &plan, RunnerOptions options,
             ScratchFolder scratch, Toolchain &toolchain, Executor &executor,
             WorkerPool &pool)
      : plan(plan), options(std::move(options)), scratch(std::move(scratch)),
        source(this->options.path), toolchain(toolchain), executor(executor),
        pool(pool) {}

  Error prepareStandIn() {
    if (!options.standIn)
      return Error::success();
    Expected<TestCopy> made = TestCopy::create(
        options.path, *options.standIn, options.variant, executor.footprint());
    if (!made)
      return made.takeError();
    source = copy.emplace(std::move(*made)).path();
    return Error::success();
  }

  std::vector<const Output *>
  run(ArrayRef<const lit::CheckCall *> calls) override {
    size_t firstNew = chains.size();
    std::map<size_t, Chain *> chainOfStep;
    for (const lit::CheckCall *call : calls)
      if (!representatives.contains(call))
        enlist(*call, chainOfStep);
    for (Chain &chain : llvm::drop_begin(chains, firstNew))
      for (const auto &[step, call] : chain.calls)
        chainOfCall[call] = &chain;
    pool.forEach(chains.size() - firstNew,
                 [&](size_t index) { runChain(chains[firstNew + index]); });
    std::vector<const Output *> result;
    for (const lit::CheckCall *call : calls)
      result.push_back(&outputs.at(representatives.at(call)));
    return result;
  }

  Expected<PipelineResult>
  runBeside(const lit::CheckCall &after, ArrayRef<lit::Command> commands,
            function_ref<bool(StringRef)> onOutput) override {
    const Chain *chain = chainOfCall.at(representatives.at(&after));
    assert(chain->workspace && "the RUN line has run");
    return chain->workspace->runUnjudged(
        commands, after.directive.line, onOutput,
        /*isRepeat=*/commands == ArrayRef(after.producers));
  }

  Expected<std::string> saveScratchFile(StringRef contents) override {
    Expected<std::string> folder = makeFolder();
    if (!folder)
      return folder.takeError();
    std::string path =
        *folder + "/" + llvm::sys::path::filename(options.path).str();
    if (Error error = writeFile(path, contents))
      return error;
    return path;
  }

  const std::string &sourcePath() const override { return source; }

  PrivateFolders privateFolders() const override {
    PrivateFolders result{{scratch.path()}, {scratch.path()}};
    for (unsigned number = 0; number < folders; ++number)
      result.all.push_back(folderNumbered(number));
    if (copy) {
      result.roots.push_back(copy->root());
      result.all.push_back(llvm::sys::path::parent_path(source).str());
    }
    return result;
  }

  WorkerPool &workers() const override { return pool; }

private:
  std::string folderNumbered(unsigned number) const {
    return fmt::format("{}{}/{}", scratch.path(), paddingFor(options.variant),
                       number);
  }

  Expected<std::string> makeFolder() {
    std::string folder = folderNumbered(folders++);
    if (auto code = llvm::sys::fs::create_directories(folder))
      return makeError(Code::System, unplaced, "cannot create {}: {}", folder,
                       code.message());
    return folder;
  }

  bool sameOutput(const lit::CheckCall &a, const lit::CheckCall &b) const {
    return a.prerequisites == b.prerequisites &&
           a.check.inputFile == b.check.inputFile &&
           a.otherCheckFile() == b.otherCheckFile() &&
           a.temporaryAlias == b.temporaryAlias &&
           a.hypothetical == b.hypothetical &&
           plan.steps[a.step].pipeline.commands ==
               plan.steps[b.step].pipeline.commands;
  }

  /// Puts `call` in a new chain, or joins those of `chainOfStep` that it links.
  void enlist(const lit::CheckCall &call,
              std::map<size_t, Chain *> &chainOfStep) {
    size_t key = llvm::hash_combine(
        lit::describe(plan.steps[call.step].pipeline.commands),
        llvm::hash_combine_range(call.prerequisites));
    for (const auto &[_, other] : llvm::make_range(distinct.equal_range(key)))
      if (sameOutput(call, *other)) {
        representatives[&call] = other;
        return;
      }
    distinct.emplace(key, &call);
    representatives[&call] = &call;
    outputs[&call];

    std::vector<size_t> steps = call.prerequisites;
    steps.push_back(call.step);
    // A branch that lit would not take must not change the others' files.
    std::map<size_t, Chain *> apart;
    std::map<size_t, Chain *> &owners = call.hypothetical ? apart : chainOfStep;
    Chain *joined = nullptr;
    for (size_t step : steps) {
      auto owner = owners.find(step);
      if (owner == owners.end() || owner->second == joined)
        continue;
      Chain *other = owner->second;
      if (joined == nullptr || joined->steps.size() < other->steps.size())
        std::swap(joined, other);
      if (other == nullptr)
        continue;
      for (size_t moved : other->steps)
        owners[moved] = joined;
      joined->steps.merge(other->steps);
      joined->calls.merge(other->calls);
    }
    if (joined == nullptr)
      joined = &chains.emplace_back();
    joined->calls.emplace(call.step, &call);
    for (size_t step : steps)
      if (joined->steps.insert(step).second)
        owners[step] = joined;
  }

  void runChain(Chain &chain) {
    if (chain.calls.empty())
      return;
    Diagnostics failure = toDiagnostics(runSteps(chain));
    for (const auto &[step, call] : chain.calls)
      if (!failure.empty() && step >= chain.reached)
        outputs.at(call).failure = failure;
  }

  Error runSteps(Chain &chain) {
    // Most chains name no file of their own, and can share a folder.
    bool needsFolder = options.variant != 0 || chain.steps.size() > 1 ||
                       !chain.calls.begin()->second->check.inputFile.empty() ||
                       plan.steps[*chain.steps.begin()].namesTemporary();
    Expected<std::string> folder = needsFolder ? makeFolder() : scratch.path();
    if (!folder)
      return folder.takeError();
    chain.workspace.emplace(*folder, source, options, toolchain, executor);
    if (needsExecutionFolder(plan, chain.steps, options.shell.executionFolder,
                             executor.footprint()))
      chain.workspace->enter(options.shell.executionFolder);

    size_t next = 0;
    for (size_t index : chain.steps) {
      const lit::Step &step = plan.steps[index];
      chain.reached = index;
      if (index < next) {
        for (const auto &[_, call] :
             llvm::make_range(chain.calls.equal_range(index)))
          outputs.at(call).failure = {makeError(
              Code::Skipped, step.line,
              "the RUN line at line {} does not get as far as FileCheck here",
              step.line)};
        continue;
      }
      Diagnostics failure =
          toDiagnostics(locate(runStep(chain, index), step.line));
      if (!failure.empty() &&
          (chain.calls.contains(index) ||
           !canRecover(plan.steps, index, failure.front().code)))
        return toError(failure);
      // Whether its FileCheck passes is not known yet.
      if (!step.endsInFileCheck || !failure.empty())
        next = stepAfter(plan.steps, index, failure.empty());
    }
    return Error::success();
  }

  Error runStep(Chain &chain, size_t index) {
    const lit::Step &step = plan.steps[index];
    assert(chain.workspace && "the chain has started");
    Workspace &workspace = *chain.workspace;
    if (step.hypothetical &&
        (workspace.isOutsideScratch() ||
         llvm::any_of(step.pipeline.commands, lit::mayWriteElsewhere)))
      return makeError(Code::Unsupported, unplaced,
                       "it may write outside '%t'");
    Expected<PipelineResult> result = workspace.run(step);
    if (!result)
      return result.takeError();
    if (!result->errors.empty())
      chain.errors[index] = std::move(result->errors);

    for (const auto &[_, call] :
         llvm::make_range(chain.calls.equal_range(index))) {
      Output &output = outputs.at(call);
      for (size_t each :
           llvm::concat<const size_t>(call->prerequisites, ArrayRef(index)))
        if (auto said = chain.errors.find(each); said != chain.errors.end())
          output.errors += said->second;
      if (call->check.inputFile.empty())
        output.text = std::move(result->output);
      else if (Error error =
                   workspace.read(call->check.inputFile).moveInto(output.text))
        return error;
      if (StringRef file = call->otherCheckFile(); !file.empty())
        if (Error error = workspace.read(file).moveInto(output.checks))
          return error;
      if (StringRef(output.text).contains('\r'))
        output.text = replaceAll(output.text, "\r\n", "\n");
      if (!call->temporaryAlias.empty())
        output.text = replaceAll(output.text, workspace.temporaryPath(),
                                 call->temporaryAlias);
    }
    return Error::success();
  }

  const lit::Plan &plan;
  RunnerOptions options;
  ScratchFolder scratch;
  std::optional<TestCopy> copy;
  std::string source;
  Toolchain &toolchain;
  Executor &executor;
  WorkerPool &pool;
  std::atomic<unsigned> folders = 0;
  std::deque<Chain> chains;
  /// For each call, the one with the same commands that stands for it.
  std::map<const lit::CheckCall *, const lit::CheckCall *> representatives;
  /// The representatives, by a hash of their commands.
  std::multimap<size_t, const lit::CheckCall *> distinct;
  std::map<const lit::CheckCall *, const Chain *> chainOfCall;
  std::map<const lit::CheckCall *, Output> outputs;
};

} // namespace

Expected<std::unique_ptr<Runner>>
Runner::create(const lit::Plan &plan, RunnerOptions options,
               Toolchain &toolchain, Executor &executor, WorkerPool &pool) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  if (Footprint *footprint = executor.footprint())
    footprint->watcher.addScratchFolder(scratch->path());
  auto runner = std::make_unique<PlanRunner>(
      plan, std::move(options), std::move(*scratch), toolchain, executor, pool);
  if (Error error = runner->prepareStandIn())
    return error;
  return runner;
}

} // namespace recheck::exec
