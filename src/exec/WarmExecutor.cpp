#include "recheck/exec/WarmExecutor.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Process.h"

namespace recheck::exec {
namespace {

/// The most tools that are kept warm (loaded and waiting to be forked). Each
/// takes three of recheck's file descriptors, and some tens of megabytes.
constexpr unsigned mostWaiting = 16;

} // namespace

const WarmProgram *WarmExecutor::warmed(const ProgramToStart &process,
                                        const FileDependencies *dependencies) {
  std::vector<std::string> key{process.program, process.arguments.front()};
  if (process.isLlvmTool)
    llvm::append_range(key, process.environment);
  std::unique_lock lockOfAll(mutex);
  Tool &tool = tools[std::move(key)];
  lockOfAll.unlock();

  std::scoped_lock lock(tool.mutex);
  if (!process.isLlvmTool)
    tool.whyCold = "it is not built on LLVM";
  bool isWorthIt = tool.starts++ >= coldStarts || process.isStartedAgain;
  if (!isWorthIt || !tool.whyCold.empty())
    return nullptr;
  if (!tool.program && waiting >= mostWaiting) {
    tool.whyCold = "too many tools are warm already";
  } else if (!tool.program) {
    if (Error error =
            WarmProgram::start(process, dependencies).moveInto(tool.program))
      tool.whyCold = toDiagnostics(std::move(error)).front().message;
    waiting += tool.program ? 1 : 0;
  }
  if (tool.program && !tool.program->isCurrent())
    tool.whyCold = "it or one of its libraries was replaced";
  return tool.whyCold.empty() ? tool.program.get() : nullptr;
}

Expected<PipelineResult> WarmExecutor::run(const PipelineJob &job) {
  if (job.line == 0 || job.interactive || job.needsFreshStart)
    return ProcessExecutor::run(job);
  std::vector<const WarmProgram *> programs;
  for (const ProgramToStart &stage : job.stages)
    programs.push_back(warmed(stage, job.options.dependencies));
  return runPipeline(job.stages, job.options, programs);
}

std::vector<std::string> WarmExecutor::describe() {
  std::scoped_lock lock(mutex);
  std::vector<std::string> lines;
  for (const auto &[key, tool] : tools) {
    StringRef reason = tool.whyCold;
    if (reason.empty() && !tool.program)
      reason = "it runs too seldom to gain";
    std::string line =
        reason.empty() ? fmt::format("{} starts warm", key.front())
                       : fmt::format("{} starts cold: {}", key.front(), reason);
    if (!llvm::is_contained(lines, line))
      lines.push_back(std::move(line));
  }
  return lines;
}

} // namespace recheck::exec
