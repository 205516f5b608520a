#include "recheck/exec/Executor.h"

#include "recheck/support/FileDependencies.h"
#include "recheck/support/Process.h"

#include "llvm/ADT/STLExtras.h"

namespace recheck::exec {

Expected<PipelineResult> ProcessExecutor::run(const PipelineJob &job) {
  assert(!job.stages.empty() && "a job runs something");
  if (!job.interactive)
    return runPipeline(job.stages, job.options);
  if (Error error = runOnTerminal(job.stages.front()))
    return error;
  return PipelineResult();
}

Expected<PipelineResult> FileWatchingExecutor::run(const PipelineJob &job) {
  for (const ProgramToStart &stage : job.stages)
    if (!stage.isLlvmTool) {
      files.giveUp(fmt::format("it runs '{}', which is not built on LLVM",
                               stage.arguments.front()));
      return inner.run(job);
    }
  PipelineJob watched = job;
  watched.options.dependencies = &files;
  Expected<PipelineResult> result = inner.run(watched);
  // With more time or memory, the command may end otherwise, so the result is
  // not cached.
  if (!result ||
      llvm::any_of(result->statuses, std::mem_fn(&ExitStatus::wasKilled)))
    files.giveUp("a command did not get to its end");
  return result;
}

Expected<PipelineResult> LoggingExecutor::run(const PipelineJob &job) {
  if (!job.description.empty())
    log(job.line, job.description);
  return inner.run(job);
}

void LoggingExecutor::log(unsigned line, StringRef text) {
  std::scoped_lock lock(mutex);
  entries.emplace_back(line, text.str());
}

std::vector<std::string> LoggingExecutor::descriptions() {
  std::scoped_lock lock(mutex);
  llvm::stable_sort(entries, llvm::less_first());
  auto texts = llvm::make_second_range(entries);
  return {texts.begin(), texts.end()};
}

} // namespace recheck::exec
