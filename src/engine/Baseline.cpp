#include "recheck/engine/Baseline.h"

#include "recheck/exec/Programs.h"
#include "recheck/formats/MachineSpecifics.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

namespace recheck::engine {
namespace {

/// Whether the command is a helper such as FileCheck or `not`. The baseline
/// need not have its own copy of those.
bool isTestUtility(const lit::Command &command) {
  return lit::isFileCheck(command) ||
         llvm::is_contained({"count", "not", "split-file"}, command.name());
}

/// Fails if a baseline tool on `failedLine` cannot start. The baseline may well
/// fail a test, as when the change fixes a crash. But a tool that cannot even
/// print its version shows nothing about the change.
Error requireWorkingTools(const lit::RunPlan &plan, unsigned failedLine,
                          exec::Toolchain &tools) {
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      if (step.line == failedLine && tools.isInBaseline(command.words.front()))
        if (std::string why = tools.whyCannotStart(command.words.front());
            !why.empty())
          return makeError(ErrorCode::MissingTool, step.line,
                           "the baseline's '{}' cannot start: {}",
                           command.name(), why)
              .withHint("it must lie beside its libraries, as "
                        "'recheck baseline save' leaves it");
  return Error::success();
}

} // namespace

Error requireBaselineTools(const lit::RunPlan &plan, const TestEnvironment &env,
                           Diagnostics &notes) {
  exec::Toolchain &tools = *env.settings.toolchain;
  constexpr StringLiteral hint =
      "'recheck baseline save --tool NAME' saves further tools";
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands) {
      if (step.hypothetical || isTestUtility(command) ||
          tools.isInBaseline(command.words.front()))
        continue;
      if (!command.role.empty())
        return makeError(ErrorCode::MissingTool, step.line,
                         "the baseline, {}, has no '{}'",
                         tools.baselineFolder(), command.name())
            .withHint("{}", hint);
      if (kindOf(command, tools) == exec::ProgramKind::LlvmTool)
        notes.push_back(makeWarning(wholeFile,
                                    "the baseline has no '{}', so today's is "
                                    "used, and a change to it counts as drift",
                                    command.name())
                            .withHint("{}", hint)
                            .inFile(tools.baselineFolder()));
    }
  return Error::success();
}

Expected<std::shared_ptr<exec::Runner>>
runForComparison(const TestVersion &test, const TestEnvironment &env,
                 Diagnostics &notes) {
  exec::Toolchain &tools = *env.settings.toolchain;
  Expected<lit::RunPlan> plan = planTest(test, env);
  if (!plan)
    return plan.takeError();
  if (env.isBaseline())
    if (Error error = requireBaselineTools(*plan, env, notes))
      return error;
  Expected<std::shared_ptr<exec::Runner>> runner =
      runTest(test, std::move(*plan), env);
  if (!runner)
    return runner;
  for (const exec::OutputForFileCheck *output : (*runner)->runAll())
    for (const Diagnostic &failure : output->failure) {
      if (failure.code == ErrorCode::Interrupted)
        return failure;
      if (Error error = env.isBaseline()
                            ? requireWorkingTools((*runner)->plan(),
                                                  failure.place.line, tools)
                            : Error::success())
        return error;
    }
  return runner;
}

const exec::OutputForFileCheck *findSameCall(const lit::CheckCall &call,
                                             const exec::Runner &own,
                                             const exec::Runner &other) {
  auto isAlike = [&](const lit::CheckCall &each) {
    return each.directive.line == call.directive.line &&
           each.check.prefixes == call.check.prefixes;
  };
  auto alikeBefore = std::count_if(own.plan().calls.data(), &call, isAlike);
  for (const lit::CheckCall &each : other.plan().calls)
    if (isAlike(each) && alikeBefore-- == 0)
      return other.outputOf(each);
  return nullptr;
}

std::optional<LineEdit> findFirstDifference(StringRef before, StringRef after) {
  if (before == after)
    return std::nullopt;
  std::vector<StringRef> olds = splitLines(before);
  std::vector<StringRef> news = splitLines(after);
  auto [oldLine, newLine] =
      std::ranges::mismatch(olds, news, [](StringRef a, StringRef b) {
        return a == b || formats::withoutMachineSpecifics(a) ==
                             formats::withoutMachineSpecifics(b);
      });
  if (oldLine == olds.end() && newLine == news.end())
    return std::nullopt;
  return LineEdit{0, oldLine == olds.end() ? "" : oldLine->trim().str(),
                  newLine == news.end() ? "" : newLine->trim().str()};
}

} // namespace recheck::engine
