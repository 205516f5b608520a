#include "recheck/edits/Edit.h"

#include "recheck/engine/Planning.h"

namespace recheck::edits {
namespace {

void addProgram(const lit::Command &command, const TestEnvironment &env,
                std::vector<std::string> &paths) {
  if (auto path = llvm::expectedToOptional(
          env.settings.toolchain->find(command.words.front()));
      path && !llvm::is_contained(paths, *path))
    paths.push_back(*path);
}

} // namespace

std::vector<std::string> compilersOf(const Proposal &proposal,
                                     const TestEnvironment &env) {
  std::vector<std::string> paths;
  if (!proposal.generation())
    return paths;
  for (const engine::GeneratedRunLine &run : proposal.generation()->runs)
    for (const lit::Command &command : run.source->producers)
      if (&command == run.compiler || env.catalog.isFrontend(command))
        addProgram(command, env, paths);
  return paths;
}

std::vector<std::string> compilersOf(const TestVersion &test,
                                     const TestEnvironment &env) {
  std::vector<std::string> paths;
  if (auto plan = llvm::expectedToOptional(engine::planTest(test, env)))
    for (const lit::PipelineToRun &step : plan->steps)
      for (const lit::Command &command : step.pipeline.commands)
        if (!step.hypothetical && !command.role.empty())
          addProgram(command, env, paths);
  return paths;
}

Diagnostics warnAboutUnintended(ArrayRef<std::string> compilers,
                                const TestEnvironment &env) {
  Diagnostics warnings;
  for (const std::string &path : compilers)
    // A test of plain text may have a filter such as `sed` as its "compiler".
    if (env.settings.toolchain->isLikelyUnintended(path) &&
        env.settings.toolchain->isLlvmTool(path)) {
      warnings.push_back(
          makeWarning(wholeFile, "this compiler was found only on PATH, and "
                                 "may not be the one that you mean")
              .withHint("name the folder that has yours with --llvm-bin, or "
                        "with llvm-bin in .recheck.yaml"));
      warnings.back().file = path;
    }
  return warnings;
}

} // namespace recheck::edits
