#include "recheck/exec/SavedOutputs.h"

#include "recheck/support/FileDependencies.h"

#include <deque>

namespace recheck::exec {
namespace {

/// The fields that are cached for each FileCheck call, each as `SIZE:BYTES`.
constexpr std::array savedFields{&OutputForFileCheck::text,
                                 &OutputForFileCheck::errors,
                                 &OutputForFileCheck::checks};

std::string encodeOutputs(ArrayRef<const OutputForFileCheck *> outputs) {
  std::string bytes;
  for (const OutputForFileCheck *output : outputs)
    for (auto field : savedFields)
      bytes += fmt::format("{}:{}", (output->*field).size(), output->*field);
  return bytes;
}

std::deque<OutputForFileCheck> decodeOutputs(StringRef bytes) {
  std::deque<OutputForFileCheck> outputs;
  while (!bytes.empty()) {
    OutputForFileCheck &output = outputs.emplace_back();
    for (auto field : savedFields) {
      size_t size = 0;
      bytes.consumeInteger(10, size);
      output.*field = bytes.substr(1, size);
      bytes = bytes.substr(size + 1);
    }
  }
  return outputs;
}

/// Whether a run can be replaced by its cached outputs. It cannot, for example,
/// if a FileCheck option holds a path, as `-DDIR=%t` does: only a real run
/// gives that a value.
bool isWorthSaving(const lit::RunPlan &plan, const RunnerOptions &options) {
  auto hasPath = [](StringRef value) {
    return value.contains(lit::placeholder::mark);
  };
  return options.isOnDisk &&
         llvm::none_of(plan.calls, [&](const lit::CheckCall &call) {
           return call.hypothetical ||
                  llvm::any_of(call.check.definitions, hasPath) ||
                  llvm::any_of(call.check.implicitCheckNot, hasPath);
         });
}

std::string digestOfRun(const lit::RunPlan &plan,
                        const RunnerOptions &options) {
  std::vector<std::string> parts{
      options.text, fmt::format("{} {}", options.isOnDisk, options.variant)};
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      llvm::append_values(parts, lit::describe(command), command.role);
  return digestOfAll(parts);
}

/// A runner whose outputs come from the cache. For anything else, such as a
/// dump of clang's AST, it runs the test after all.
class RunnerWithCachedOutputs final : public Runner {
public:
  RunnerWithCachedOutputs(lit::RunPlan plan, RunnerOptions options,
                          std::deque<OutputForFileCheck> outputs,
                          WorkerPool &pool, SavedBaselineOutputs::Starter start)
      : planned(std::move(plan)), settings(std::move(options)),
        outputs(std::move(outputs)), pool(pool), start(std::move(start)) {
    assert(this->outputs.size() == planned.calls.size() &&
           "the cache's key covers the RUN lines");
  }

  const lit::RunPlan &plan() const override { return planned; }

  std::vector<const OutputForFileCheck *>
  run(ArrayRef<const lit::CheckCall *> calls) override {
    std::vector<const OutputForFileCheck *> result;
    for (const lit::CheckCall *call : calls)
      result.push_back(outputOf(*call));
    return result;
  }

  const OutputForFileCheck *
  outputOf(const lit::CheckCall &call) const override {
    return &outputs[&call - planned.calls.data()];
  }

  Diagnostics runOtherLines() override {
    Expected<Runner &> runner = realRunner();
    return runner ? runner->runOtherLines() : toDiagnostics(runner.takeError());
  }

  bool hasIndependentLines() const override { return false; }
  std::optional<bool> verdictOfLit() const override { return std::nullopt; }

  Expected<PipelineResult>
  runBeside(const lit::CheckCall &after, ArrayRef<lit::Command> commands,
            function_ref<bool(StringRef)> onOutput) override {
    Expected<Runner &> runner = realRunner();
    if (!runner)
      return runner.takeError();
    return runner->runBeside(
        runner->plan().calls.at(&after - planned.calls.data()), commands,
        onOutput);
  }

  Expected<std::string> saveScratchFile(StringRef contents) override {
    Expected<Runner &> runner = realRunner();
    if (!runner)
      return runner.takeError();
    return runner->saveScratchFile(contents);
  }

  const RunnerOptions &options() const override { return settings; }
  const std::string &sourcePath() const override { return settings.path; }
  ScratchFoldersOfRunner privateFolders() const override { return {}; }
  WorkerPool &workers() const override { return pool; }

private:
  Expected<Runner &> realRunner() {
    std::scoped_lock lock(mutex);
    if (!real) {
      if (Error error = start(planned).moveInto(real))
        return error;
      real->runAll();
    }
    return *real;
  }

  lit::RunPlan planned;
  RunnerOptions settings;
  std::deque<OutputForFileCheck> outputs;
  WorkerPool &pool;
  SavedBaselineOutputs::Starter start;
  std::mutex mutex;
  std::shared_ptr<Runner> real;
};

} // namespace

Expected<std::shared_ptr<Runner>>
SavedBaselineOutputs::recallOrStart(lit::RunPlan plan,
                                    const RunnerOptions &options,
                                    WorkerPool &pool, const Starter &start) {
  std::string digest = digestOfRun(plan, options);
  std::shared_ptr<Runner> &runner = runners[digest];
  if (runner)
    return runner;

  std::optional<CacheStore::Key> key;
  if (cache && isWorthSaving(plan, options)) {
    key = {digestOfAll({options.path, cache->settingsDigest}), digest};
    if (std::optional<std::string> saved =
            cache->entries.find(*key, cache->files))
      return runner = std::make_shared<RunnerWithCachedOutputs>(
                 std::move(plan), options, decodeOutputs(*saved), pool, start);
  }

  if (Error error = start(std::move(plan)).moveInto(runner))
    return error;
  std::vector<const OutputForFileCheck *> outputs = runner->runAll();
  auto hasFailed = [](const OutputForFileCheck *output) {
    return !output->failure.empty();
  };
  if (key && llvm::none_of(outputs, hasFailed)) {
    cache->files.add(cache->ofTools);
    cache->files.compareByContents(options.path);
    // If the outputs cannot be kept, the next call compiles again.
    llvm::consumeError(
        cache->entries.store(*key, cache->files, encodeOutputs(outputs)));
  }
  return runner;
}

} // namespace recheck::exec
