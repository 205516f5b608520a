#include "recheck/exec/Runner.h"

#include "Workspace.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <deque>
#include <map>
#include <set>

namespace recheck::exec {
namespace {

/// Runs that share steps, and so run one after another in one workspace.
struct Chain {
  std::set<size_t> steps;
  std::vector<const lit::CheckCall *> runs;
  std::optional<Workspace> workspace;
  /// The last step that was started.
  size_t reached = 0;
};

bool namesTemporary(const lit::Step &step) {
  return StringRef(lit::describe(step.pipeline.commands)).contains("%t");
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
    return saveScratchFile(*options.standIn).moveInto(source);
  }

  std::vector<const Output *>
  run(ArrayRef<const lit::CheckCall *> runs) override {
    size_t firstNew = chains.size();
    for (const lit::CheckCall *run : runs)
      if (!representatives.contains(run))
        enlist(*run, firstNew);
    pool.forEach(chains.size() - firstNew,
                 [&](size_t index) { runChain(chains[firstNew + index]); });
    std::vector<const Output *> result;
    for (const lit::CheckCall *run : runs)
      result.push_back(&outputs.at(representatives.at(run)));
    return result;
  }

  Expected<PipelineResult>
  runBeside(const lit::CheckCall &after, ArrayRef<lit::Command> commands,
            function_ref<bool(StringRef)> onOutput) override {
    auto chain = llvm::find_if(chains, [&](const Chain &candidate) {
      return llvm::is_contained(candidate.runs, representatives.at(&after));
    });
    assert(chain != chains.end() && chain->workspace && "the RUN line has run");
    return chain->workspace->runUnjudged(commands, after.directive.line,
                                         onOutput);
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

  WorkerPool &workers() const override { return pool; }

private:
  Expected<std::string> makeFolder() {
    std::string folder = scratch.path() + "/" + std::to_string(folders++);
    if (auto code = llvm::sys::fs::create_directory(folder))
      return makeError(Code::System, unplaced, "cannot create {}: {}", folder,
                       code.message());
    return folder;
  }

  bool sameOutput(const lit::CheckCall &a, const lit::CheckCall &b) const {
    return a.prerequisites == b.prerequisites &&
           a.check.inputFile == b.check.inputFile &&
           plan.steps[a.step].pipeline.commands ==
               plan.steps[b.step].pipeline.commands;
  }

  /// Puts `run` in a chain from `firstNew` on, joining those that it links.
  void enlist(const lit::CheckCall &run, size_t firstNew) {
    for (const auto &[other, output] : outputs)
      if (sameOutput(run, *other)) {
        representatives[&run] = other;
        return;
      }
    representatives[&run] = &run;
    outputs[&run];

    Chain joined{{run.prerequisites.begin(), run.prerequisites.end()}, {&run}};
    joined.steps.insert(run.step);
    for (Chain &chain : llvm::drop_begin(chains, firstNew))
      if (llvm::any_of(chain.steps, [&](size_t step) {
            return joined.steps.contains(step);
          })) {
        joined.steps.merge(chain.steps);
        llvm::append_range(joined.runs, chain.runs);
        chain.steps.clear();
        chain.runs.clear();
      }
    chains.push_back(std::move(joined));
  }

  void runChain(Chain &chain) {
    if (chain.runs.empty())
      return;
    Diagnostics failure = toDiagnostics(runSteps(chain));

    for (const lit::CheckCall *run : chain.runs)
      if (run->step >= chain.reached)
        outputs.at(run).failure = failure;
  }

  Error runSteps(Chain &chain) {
    // Most chains name no file of their own, and can share a folder.
    bool needsFolder = chain.steps.size() > 1 ||
                       namesTemporary(plan.steps[*chain.steps.begin()]);
    Expected<std::string> folder = needsFolder ? makeFolder() : scratch.path();
    if (!folder)
      return folder.takeError();
    Workspace &workspace =
        chain.workspace.emplace(*folder, source, options, toolchain, executor);

    std::optional<size_t> skipped;
    for (size_t index : chain.steps) {
      const lit::Step &step = plan.steps[index];
      bool givesOutput =
          llvm::any_of(chain.runs, [&](const lit::CheckCall *run) {
            return run->step == index;
          });
      if (skipped == index && !givesOutput)
        continue;
      chain.reached = index;
      Expected<PipelineResult> result =
          workspace.run(step.pipeline.commands, step.line);
      lit::Pipeline::Then then = step.pipeline.then;
      if (result) {
        if (then == lit::Pipeline::Then::IfFailed)
          skipped = index + 1;
        if (Error error = keepOutput(chain, workspace, index, *result))
          return locate(std::move(error), step.line);
      } else if (!givesOutput && (then == lit::Pipeline::Then::IfFailed ||
                                  then == lit::Pipeline::Then::Always)) {
        consumeError(result.takeError());
      } else {
        return locate(result.takeError(), step.line);
      }
    }
    return Error::success();
  }

  Error keepOutput(const Chain &chain, const Workspace &workspace, size_t step,
                   PipelineResult &result) {
    for (const lit::CheckCall *run : chain.runs) {
      Output &output = outputs.at(run);
      if (run->step == step || llvm::is_contained(run->prerequisites, step))
        output.errors += result.errors;
      if (run->step != step)
        continue;
      if (run->check.inputFile.empty())
        output.text = std::move(result.output);
      else if (Error error =
                   workspace.read(run->check.inputFile).moveInto(output.text))
        return error;
      if (StringRef(output.text).contains('\r'))
        output.text = replaceAll(output.text, "\r\n", "\n");
    }
    return Error::success();
  }

  const lit::Plan &plan;
  RunnerOptions options;
  ScratchFolder scratch;
  std::string source;
  Toolchain &toolchain;
  Executor &executor;
  WorkerPool &pool;
  std::atomic<unsigned> folders = 0;
  std::deque<Chain> chains;
  /// For each run, the one with the same commands that stands for it.
  std::map<const lit::CheckCall *, const lit::CheckCall *> representatives;
  std::map<const lit::CheckCall *, Output> outputs;
};

} // namespace

Expected<std::unique_ptr<Runner>>
Runner::create(const lit::Plan &plan, RunnerOptions options,
               Toolchain &toolchain, Executor &executor, WorkerPool &pool) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  auto runner = std::make_unique<PlanRunner>(
      plan, std::move(options), std::move(*scratch), toolchain, executor, pool);
  if (Error error = runner->prepareStandIn())
    return error;
  return runner;
}

} // namespace recheck::exec
