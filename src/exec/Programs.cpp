#include "recheck/exec/Programs.h"

namespace recheck::exec {
namespace {

/// The path of the command's program. Nothing for a program that the test makes
/// itself, or that is missing.
std::optional<std::string> pathOf(const lit::Command &command,
                                  Toolchain &toolchain) {
  StringRef word = command.words.front();
  if (word.contains(lit::placeholder::mark) ||
      (word.contains('/') && !word.starts_with("/")))
    return std::nullopt;
  return llvm::expectedToOptional(toolchain.find(word));
}

bool anyCommand(const lit::RunPlan &plan,
                function_ref<bool(const lit::Command &)> matches) {
  return llvm::any_of(plan.steps, [&](const lit::PipelineToRun &step) {
    return !step.hypothetical && llvm::any_of(step.pipeline.commands, matches);
  });
}

} // namespace

ProgramKind kindOf(const lit::Command &command, Toolchain &toolchain) {
  StringRef word = command.words.front();
  if (llvm::is_contained({"cut", "egrep", "false", "fgrep", "grep", "sed",
                          "sort", "tail", "tr", "true", "uniq", "wc"},
                         word) ||
      command.name() == "count")
    return ProgramKind::Filter;
  if (llvm::is_contained({":",    "cat",  "cd",     "chmod",  "cmp",   "cp",
                          "diff", "echo", "export", "head",   "ln",    "mkdir",
                          "mv",   "od",   "popd",   "printf", "pushd", "rm",
                          "tee",  "test", "touch"},
                         word))
    return ProgramKind::FileUtility;
  // These are built on LLVM, but run the test's own code, which may do
  // anything.
  if (llvm::is_contained({"clang-repl", "lli", "llvm-jitlink", "mlir-runner"},
                         command.name()))
    return ProgramKind::Unknown;
  std::optional<std::string> path = pathOf(command, toolchain);
  // A known compiler that is missing still counts as an LLVM tool. recheck then
  // reports it as missing, and does not hand the test to lit.
  return (path ? toolchain.isLlvmTool(*path) : !command.role.empty())
             ? ProgramKind::LlvmTool
             : ProgramKind::Unknown;
}

bool hasUnknownProgram(const lit::RunPlan &plan, Toolchain &toolchain) {
  return anyCommand(plan, [&](const lit::Command &command) {
    return kindOf(command, toolchain) == ProgramKind::Unknown;
  });
}

bool hasMlirTool(const lit::RunPlan &plan, Toolchain &toolchain) {
  return anyCommand(plan, [&](const lit::Command &command) {
    std::optional<std::string> path = pathOf(command, toolchain);
    return path && toolchain.isMlirTool(*path);
  });
}

} // namespace recheck::exec
