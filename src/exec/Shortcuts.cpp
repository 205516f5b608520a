#include "Shortcuts.h"

#include "recheck/exec/Programs.h"

#include "llvm/Support/Path.h"

namespace recheck::exec {
namespace {

bool namesPlaceholder(const lit::Command &command, StringRef placeholder) {
  auto has = [&](StringRef word) { return word.contains(placeholder); };
  return llvm::any_of(command.words, has) ||
         llvm::any_of(command.environment, has) ||
         llvm::any_of(command.redirects, [&](const Redirect &redirect) {
           return has(redirect.target);
         });
}

/// Whether the pipeline is a whole RUN line that reads the test, or a file
/// beside it, and only prints: `opt -S %s | grep -v ModuleID`.
bool isIndependent(const lit::PipelineToRun &step, Toolchain &toolchain) {
  ArrayRef<lit::Command> commands = step.pipeline.commands;
  auto onlyPrints = [&](const lit::Command &command) {
    ProgramKind kind = kindOf(command, toolchain);
    return (kind == ProgramKind::LlvmTool || kind == ProgramKind::Filter) &&
           !namesPlaceholder(command, lit::placeholder::temporary) &&
           (kind == ProgramKind::Filter ||
            llvm::is_contained({"", "-", "/dev/null"}, command.valueOf("o"))) &&
           llvm::all_of(command.redirects, [](const Redirect &redirect) {
             return redirect.mode == Redirect::Mode::Read ||
                    redirect.mode == Redirect::Mode::Duplicate ||
                    redirect.target == "/dev/null";
           });
  };
  return step.pipeline.then == lit::Pipeline::Then::End && !commands.empty() &&
         llvm::all_of(commands, onlyPrints) &&
         (namesPlaceholder(commands.front(), lit::placeholder::source) ||
          namesPlaceholder(commands.front(), lit::placeholder::sourceFolder));
}

bool usesOnlyPipeAndTest(const lit::CheckCall &call) {
  return call.check.inputFile.empty() &&
         call.check.checkFile == lit::placeholder::source &&
         llvm::none_of(llvm::concat<const std::string>(
                           call.check.definitions, call.check.implicitCheckNot),
                       [](StringRef value) {
                         return value.contains(lit::placeholder::temporary);
                       });
}

} // namespace

std::optional<Diagnostic> findObstacle(const lit::RunPlan &plan,
                                       const RunnerOptions &options,
                                       Toolchain &toolchain) {
  if (!options.shell.obstacle.empty())
    return makeError(ErrorCode::Unsupported, wholeFile, "{}",
                     options.shell.obstacle);
  // Leave the test to lit if its path has a blank or a special character. lit
  // pastes paths into a RUN line unquoted, and its shell then interprets those
  // characters.
  if (std::string paths = options.path + options.shell.executionFolder;
      options.shell.isSuite)
    if (size_t at = paths.find_first_of(" \t\"$&'()*;<>?\\`|");
        at != std::string::npos)
      return makeError(ErrorCode::Unsupported, wholeFile,
                       "the '{}' in its path", paths[at]);
  if (!plan.obstacles.empty())
    return plan.obstacles.front();
  for (const lit::CheckCall &call : plan.calls) {
    auto path = llvm::expectedToOptional(
        toolchain.find(lit::fillSource(call.program, options.path)));
    // Fail if the call's FileCheck is not found. A plain `FileCheck` outside a
    // suite is exempt, since nothing says where lit would look for it.
    if (!path && !StringRef(call.program).contains(lit::placeholder::mark) &&
        (options.shell.isSuite || call.program != "FileCheck"))
      return makeError(ErrorCode::MissingTool, call.directive.line,
                       "lit would not find '{}'", call.program);
    if (path ? !toolchain.isLlvmTool(*path)
             : !llvm::sys::path::is_absolute(call.program) &&
                   StringRef(call.program).contains('/'))
      return makeError(ErrorCode::Unsupported, call.directive.line,
                       "'{}', which is not LLVM's FileCheck",
                       path.value_or(lit::spellPlaceholders(call.program)));
  }
  return std::nullopt;
}

std::optional<Diagnostic> findReasonToPreferLit(const lit::RunPlan &plan,
                                                Toolchain &toolchain) {
  if (plan.allowsRetries)
    return makeError(ErrorCode::Unsupported, wholeFile, "ALLOW_RETRIES");
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      if (!step.hypothetical && !step.endsInFileCheck &&
          namesPlaceholder(command, lit::placeholder::source) &&
          kindOf(command, toolchain) == ProgramKind::Unknown)
        return makeError(ErrorCode::Unsupported, step.line,
                         "'{}', which may call FileCheck", command.name());
  return std::nullopt;
}

bool hasOnlyIndependentLines(const lit::RunPlan &plan, Toolchain &toolchain) {
  return llvm::all_of(plan.calls,
                      [](const lit::CheckCall &call) {
                        return call.hypothetical || usesOnlyPipeAndTest(call);
                      }) &&
         llvm::all_of(plan.steps, [&](const lit::PipelineToRun &step) {
           return step.hypothetical || isIndependent(step, toolchain);
         });
}

} // namespace recheck::exec
