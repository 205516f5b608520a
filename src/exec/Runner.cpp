#include "recheck/exec/Runner.h"

#include "BuiltinShell.h"
#include "LitRun.h"
#include "Shortcuts.h"
#include "recheck/lit/Effects.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <map>

namespace recheck::exec {
namespace {

using Then = lit::Pipeline::Then;

/// The index of the pipeline that the shell runs after the one at `index`,
/// following `&&` and `||`. If the RUN line has none left, that is the first
/// pipeline of the next RUN line.
size_t stepAfter(ArrayRef<lit::PipelineToRun> steps, size_t index,
                 bool succeeded) {
  while (steps[index].pipeline.then ==
         (succeeded ? Then::IfFailed : Then::IfSucceeded))
    ++index;
  return index + 1;
}

/// Whether the RUN line can still succeed after the pipeline at `index` has
/// failed, as in `a || b`.
bool canRecover(ArrayRef<lit::PipelineToRun> steps, size_t index,
                ErrorCode code) {
  return llvm::is_contained({ErrorCode::ToolFailed, ErrorCode::ToolCrashed,
                             ErrorCode::MissingTool, ErrorCode::System},
                            code) &&
         steps[stepAfter(steps, index, false) - 1].pipeline.then != Then::End;
}

/// The `Runner` that really runs a test, in our own shell or through lit.
class TestRunner final : public Runner {
public:
  TestRunner(lit::RunPlan plan, RunnerOptions options, Toolchain &toolchain,
             Executor &executor, WorkerPool &pool)
      : planned(std::move(plan)), settings(std::move(options)),
        toolchain(toolchain), executor(executor), pool(pool) {}

  Error start(function_ref<Expected<ExtraLitSettings>()> additions) {
    if (std::optional<Diagnostic> obstacle =
            findObstacle(planned, settings, toolchain))
      return settings.shell.lit ? startLit(*obstacle, additions)
                                : refuse(*obstacle);
    if (std::optional<Diagnostic> reason =
            findReasonToPreferLit(planned, toolchain);
        reason && settings.shell.lit)
      return startLit(*reason, additions);

    if (Error error = ScratchFoldersOfTestRun::create(
                          planned, settings, toolchain, executor.dependencies())
                          .moveInto(folders))
      return error;
    outputs.resize(planned.calls.size());
    shellsOfCalls.resize(planned.calls.size());
    isParallel = !folders->readsExecutionFolder() &&
                 hasOnlyIndependentLines(planned, toolchain);
    if (isParallel)
      return Error::success();
    lit::RunPlan unfilled = planned;
    std::optional<Diagnostic> doubt = runInOrder();
    if (!doubt)
      return Error::success();
    if (!settings.shell.lit)
      return doubt->code == ErrorCode::Unsupported ? refuse(*doubt)
                                                   : Error::success();
    planned = std::move(unfilled);
    return startLit(*doubt, additions);
  }

  const lit::RunPlan &plan() const override { return planned; }

  std::vector<const OutputForFileCheck *>
  run(ArrayRef<const lit::CheckCall *> calls) override {
    // Calls with the same commands share one run of them.
    std::vector<std::vector<size_t>> groups;
    std::map<std::string, size_t> groupOfCommands;
    for (const lit::CheckCall *call : calls) {
      if (outputs[indexOf(*call)])
        continue;
      outputs[indexOf(*call)].emplace();
      size_t group = groups.size();
      if (!call->hypothetical)
        group = groupOfCommands.try_emplace(keyOf(*call), group).first->second;
      groups.resize(std::max(groups.size(), group + 1));
      groups[group].push_back(indexOf(*call));
    }
    pool.forEach(groups.size(), [&](size_t index) { runAlone(groups[index]); });
    if (!groups.empty() && haveFilesAppeared()) {
      for (const std::vector<size_t> &group : groups)
        for (size_t call : group)
          if (!planned.calls[call].hypothetical)
            outputs[call].reset();
      runInOrder();
    }

    std::vector<const OutputForFileCheck *> result;
    for (const lit::CheckCall *call : calls)
      result.push_back(outputOf(*call));
    return result;
  }

  const OutputForFileCheck *
  outputOf(const lit::CheckCall &call) const override {
    const std::optional<OutputForFileCheck> &output = outputs[indexOf(call)];
    return output ? &*output : nullptr;
  }

  Diagnostics runOtherLines() override {
    if (!isParallel || std::exchange(hasRunOtherLines, true))
      return failures;
    std::vector<size_t> others;
    for (auto [index, step] : llvm::enumerate(planned.steps))
      if (!step.hypothetical && !step.endsInFileCheck)
        others.push_back(index);
    std::vector<Diagnostics> results(others.size());
    pool.forEach(others.size(), [&](size_t index) {
      results[index] = runSteps(others[index], {}).failure;
    });
    for (const Diagnostics &result : results)
      llvm::append_range(failures, result);
    if (!others.empty() && haveFilesAppeared())
      runInOrder();
    return failures;
  }

  bool hasIndependentLines() const override { return isParallel; }

  std::optional<bool> verdictOfLit() const override { return verdict; }

  Expected<PipelineResult>
  runBeside(const lit::CheckCall &after, ArrayRef<lit::Command> commands,
            function_ref<bool(StringRef)> onOutput) override {
    const std::optional<BuiltinShell> &then = shellsOfCalls[indexOf(after)];
    assert(then && "the RUN line has run");
    std::unique_lock lock(filesMutex, std::defer_lock);
    // Rerun each earlier step whose output file a later RUN line has
    // overwritten. A test may use `%t` for one file after another, as for
    // several PCHs.
    for (size_t step : after.earlierSteps)
      if (isOverwrittenLater(step)) {
        if (!lock)
          lock.lock();
        consumeError(BuiltinShell(*then).run(planned.steps[step]).takeError());
      }
    return then->runUnjudged(commands, after.directive.line, onOutput);
  }

  Expected<std::string> saveScratchFile(StringRef contents) override {
    Expected<std::string> folder = folders->makeSideFolder();
    if (!folder)
      return folder.takeError();
    std::string path =
        fmt::format("{}/{}", *folder, llvm::sys::path::filename(settings.path));
    if (Error error = writeScratchFile(path, contents))
      return error;
    return path;
  }

  const RunnerOptions &options() const override { return settings; }
  const std::string &sourcePath() const override {
    return folders->sourcePath();
  }
  ScratchFoldersOfRunner privateFolders() const override {
    return folders->privateFolders();
  }
  WorkerPool &workers() const override { return pool; }

private:
  size_t indexOf(const lit::CheckCall &call) const {
    assert(&call >= planned.calls.data() &&
           &call < planned.calls.data() + planned.calls.size() &&
           "the call belongs to this plan");
    return &call - planned.calls.data();
  }

  std::string keyOf(const lit::CheckCall &call) const {
    ArrayRef<lit::Command> commands =
        planned.steps[call.step].pipeline.commands;
    std::string key = lit::describe(commands);
    for (const lit::Command &command : commands)
      key += "\n" + llvm::join(command.environment, "\n");
    return key;
  }

  bool isOverwrittenLater(size_t index) const {
    auto outputOf = [](const lit::PipelineToRun &step) {
      ArrayRef<lit::Command> commands = step.pipeline.commands;
      return commands.empty() ? "" : commands.back().valueOf("o");
    };
    StringRef file = outputOf(planned.steps[index]);
    return !file.empty() &&
           llvm::count_if(planned.steps, [&](const lit::PipelineToRun &step) {
             return outputOf(step) == file;
           }) > 1;
  }

  static Error refuse(Diagnostic obstacle) {
    if (obstacle.code != ErrorCode::Unsupported)
      return obstacle;
    obstacle.message =
        "only lit can run this test, because of " + obstacle.message;
    return std::move(obstacle).withHint(
        "put lit on PATH or name it with --lit, and do not give --no-lit");
  }

  Error startLit(const Diagnostic &reason,
                 function_ref<Expected<ExtraLitSettings>()> additions) {
    if (FileDependencies *dependencies = executor.dependencies())
      dependencies->giveUp("lit has run it");
    executor.log(reason.place.line,
                 "lit runs the test, because of " + reason.message);
    if (planned.steps.empty())
      planned.steps.push_back({{{lit::Command{{"lit"}}}}, /*line=*/1});
    Expected<ExtraLitSettings> added = additions();
    if (!added)
      return added.takeError();
    shellsOfCalls.clear();
    folders.reset();
    Expected<LitRun> run = runWithLit(planned, settings, *added, toolchain);
    if (!run)
      return run.takeError();
    if (run->failure)
      explain(*run);

    folders = std::move(run->folders);
    verdict = run->passes;
    failures.clear();
    if (run->failure)
      failures = {*run->failure};
    planned.calls = std::move(run->calls);
    outputs.assign(run->outputs.begin(), run->outputs.end());
    for (const lit::CheckCall &call : planned.calls)
      shellsOfCalls.emplace_back(shellAt(call, run->workingFolder));
    return Error::success();
  }

  /// Replaces lit's failure by our own diagnosis of that RUN line, if we have
  /// one. Our message is better: it names the tool, and says what mends the
  /// fault.
  void explain(LitRun &run) const {
    unsigned line = run.failure->place.line;
    Diagnostics known = line == failedLine ? failures : Diagnostics();
    for (const Diagnostic &obstacle : planned.obstacles)
      if (obstacle.code != ErrorCode::Unsupported &&
          (obstacle.place.line == line || line == 0))
        known.push_back(obstacle);
    if (known.empty())
      return;
    run.failure = known.front();
    for (OutputForFileCheck &output : run.outputs)
      if (!output.failure.empty() &&
          output.failure.front().code == ErrorCode::ToolFailed)
        output.failure = {known.front()};
  }

  /// Rebuilds the state of the shell at `call`, such as its `cd` and `export`,
  /// for `runBeside` after lit has run the test.
  BuiltinShell shellAt(const lit::CheckCall &call, std::string folder) const {
    BuiltinShell shell(std::move(folder), sourcePath(), planned, settings,
                       toolchain, executor);
    for (const lit::PipelineToRun &step :
         ArrayRef(planned.steps).take_front(call.step))
      if (!step.hypothetical && step.pipeline.commands.size() == 1)
        consumeError(
            shell.runBuiltin(step.pipeline.commands.front()).takeError());
    return shell;
  }

  struct OutcomeOfSteps {
    Diagnostics failure;
    /// Set if lit's shell might have given another result than recheck's
    /// built-in shell, and says why.
    std::optional<Diagnostic> doubt;
  };

  /// Runs all RUN lines in order, and fills in the outputs that are missing. If
  /// lit might have got another result, gives the reason.
  std::optional<Diagnostic> runInOrder() {
    isParallel = false;
    std::vector<size_t> calls;
    for (auto [index, call] : llvm::enumerate(planned.calls))
      if (!call.hypothetical && !outputs[index]) {
        calls.push_back(index);
        outputs[index].emplace();
      }
    OutcomeOfSteps outcome = runSteps(stepsBefore(UINT_MAX), calls);
    failures = std::move(outcome.failure);
    return outcome.doubt;
  }

  /// Whether a tool has written a file unasked, as `clang -c` does. Another RUN
  /// line may read that file, so the lines are not independent after all.
  bool haveFilesAppeared() const {
    return isParallel && planned.steps.size() > 1 &&
           !listFolder(folders->sharedFolder()).empty();
  }

  /// The indices of the pipelines above `line` that lit would run.
  std::vector<size_t> stepsBefore(unsigned line) const {
    std::vector<size_t> steps;
    for (auto [index, step] : llvm::enumerate(planned.steps))
      if (!step.hypothetical && step.line < line)
        steps.push_back(index);
    return steps;
  }

  /// Runs the commands of `calls` once, for all of them. `calls` have the same
  /// commands: those of an independent RUN line, or of a branch that lit would
  /// not take. Such a branch gets files of its own.
  void runAlone(ArrayRef<size_t> calls) {
    const lit::CheckCall &call = planned.calls[calls.front()];
    std::vector<size_t> steps;
    if (!isParallel)
      steps = stepsBefore(call.directive.line);
    size_t first = call.step;
    while (first > 0 && planned.steps[first - 1].pipeline.then != Then::End)
      --first;
    llvm::append_range(steps, llvm::seq_inclusive(first, call.step));
    runSteps(steps, calls.front());
    for (size_t other : calls.drop_front()) {
      outputs[other] = outputs[calls.front()];
      if (const std::optional<BuiltinShell> &shell =
              shellsOfCalls[calls.front()])
        keepShell(other, *shell);
    }
  }

  /// Runs `steps` one after another in one shell, as lit would, and fills in
  /// the outputs of `calls`. Both are indices, in order.
  OutcomeOfSteps runSteps(ArrayRef<size_t> steps, ArrayRef<size_t> calls) {
    bool sharesFolder =
        isParallel && (calls.empty() || !planned.calls[calls[0]].hypothetical);
    Expected<std::string> folder =
        sharesFolder ? folders->sharedFolder() : folders->makeWorkingFolder();
    OutcomeOfSteps outcome{toDiagnostics(folder.takeError())};
    if (folder) {
      BuiltinShell shell(*folder, sourcePath(), planned, settings, toolchain,
                         executor);
      outcome.failure = toDiagnostics(runIn(shell, steps, calls));
      outcome.doubt = shell.doubt();
    }
    for (size_t call : calls)
      outputs[call]->failure = outcome.failure;
    return outcome;
  }

  /// Runs `steps` in `shell`, and removes from `calls` each call whose
  /// output it has filled in.
  Error runIn(BuiltinShell &shell, ArrayRef<size_t> steps,
              ArrayRef<size_t> &calls) {
    std::map<size_t, std::string> errors;
    size_t next = 0;
    for (size_t index : steps) {
      const lit::PipelineToRun &step = planned.steps[index];
      bool hasCall =
          !calls.empty() && planned.calls[calls.front()].step == index;
      if (index < next) {
        if (hasCall)
          outputs[calls.consume_front()]->failure = {makeError(
              ErrorCode::Skipped, step.line,
              "the RUN line at line {} does not get as far as FileCheck here",
              step.line)};
        continue;
      }
      Expected<PipelineResult> result = runStep(shell, step);
      bool succeeded = static_cast<bool>(result);
      if (result)
        errors[index] = std::move(result->errors);
      Diagnostics failure = toDiagnostics(locate(
          result && hasCall
              ? collect(calls.front(), std::move(result->output), errors, shell)
              : result.takeError(),
          step.line));
      if (!failure.empty() && (hasCall || !canRecover(planned.steps, index,
                                                      failure.front().code))) {
        if (!isParallel && !step.hypothetical)
          failedLine = step.line;
        return toError(failure);
      }
      if (hasCall)
        calls.consume_front();
      next = stepAfter(planned.steps, index, succeeded);
    }
    return Error::success();
  }

  static Expected<PipelineResult> runStep(BuiltinShell &shell,
                                          const lit::PipelineToRun &step) {
    if (step.hypothetical &&
        (shell.isOutsideScratch() ||
         llvm::any_of(step.pipeline.commands, lit::mayWriteElsewhere)))
      return makeError(ErrorCode::Unsupported, unplaced,
                       "it may write outside '%t'");
    return shell.run(step);
  }

  /// Saves the input that the FileCheck call at `index` would read now.
  Error collect(size_t index, std::string piped,
                const std::map<size_t, std::string> &errors,
                const BuiltinShell &shell) {
    const lit::CheckCall &call = planned.calls[index];
    OutputForFileCheck &output = *outputs[index];
    keepShell(index, shell);
    for (size_t step :
         llvm::concat<const size_t>(call.earlierSteps, ArrayRef(call.step)))
      if (auto said = errors.find(step); said != errors.end())
        output.errors += said->second;
    output.text = std::move(piped);
    if (!call.check.inputFile.empty())
      if (Error error = shell.read(call.check.inputFile).moveInto(output.text))
        return error;
    if (StringRef(output.text).contains('\r'))
      output.text = replaceAll(output.text, "\r\n", "\n");
    if (StringRef file = call.otherCheckFile(); !file.empty())
      return shell.read(file).moveInto(output.checks);
    return Error::success();
  }

  /// Saves the shell's state at a call, and fills in the paths in FileCheck's
  /// options, which are known only now.
  void keepShell(size_t index, const BuiltinShell &shell) {
    shellsOfCalls[index].emplace(shell);
    filecheck::CallOptions &check = planned.calls[index].check;
    for (std::string &value :
         llvm::concat<std::string>(check.definitions, check.implicitCheckNot))
      value = shell.fillPaths(value);
  }

  lit::RunPlan planned;
  RunnerOptions settings;
  Toolchain &toolchain;
  Executor &executor;
  WorkerPool &pool;
  std::unique_ptr<ScratchFoldersOfTestRun> folders;

  bool isParallel = false;
  bool hasRunOtherLines = false;
  std::optional<bool> verdict;
  /// For each call that has run: its output, and the state of its shell.
  std::vector<std::optional<OutputForFileCheck>> outputs;
  std::vector<std::optional<BuiltinShell>> shellsOfCalls;
  /// The failures that `runOtherLines` gives, and the failing RUN line at which
  /// running the lines one after another has stopped.
  Diagnostics failures;
  std::atomic<unsigned> failedLine = 0;
  /// Held while `runBeside` reruns a step to recreate a file, such as `%t`,
  /// that a later RUN line has overwritten.
  std::mutex filesMutex;
};

} // namespace

Expected<std::shared_ptr<Runner>>
Runner::start(lit::RunPlan plan, RunnerOptions options,
              function_ref<Expected<ExtraLitSettings>()> additions,
              Toolchain &toolchain, Executor &executor, WorkerPool &pool) {
  auto runner = std::make_shared<TestRunner>(
      std::move(plan), std::move(options), toolchain, executor, pool);
  if (Error error = runner->start(additions))
    return error;
  return runner;
}

} // namespace recheck::exec
