#include "recheck/engine/Execution.h"

#include "recheck/exec/Features.h"
#include "recheck/languages/Triple.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::engine {
namespace {

exec::Features featuresOf(const Workbench &bench) {
  return {bench.settings.features, *bench.settings.toolchain};
}

StringRef roleOf(StringRef program, StringRef path, const ToolOptions &options,
                 const Workbench &bench) {
  const auto &roles = bench.settings.toolRoles;
  if (auto role = roles.find(program); role != roles.end())
    return role->second;
  if (program == options.tool)
    return options.role;
  if (auto [stem, version] = program.rsplit('-'); consistsOf(version, isDigit))
    program = stem;
  for (const Profile &profile : bench.catalog.all())
    if (!program.empty() &&
        (program == profile.tool || program == profile.toolAlias) &&
        (profile.onlyExtensions.empty() ||
         llvm::any_of(profile.onlyExtensions,
                      [&](StringRef end) { return path.ends_with(end); })))
      return profile.tool;
  return "";
}

/// A test whose directives are malformed fails when it is planned.
std::vector<lit::Directive> directivesOf(const Test &test) {
  return llvm::expectedToOptional(lit::parseDirectives(test.text))
      .value_or(std::vector<lit::Directive>());
}

} // namespace

Expected<lit::Plan> planTest(const Test &test, const Workbench &bench,
                             const ToolOptions &options) {
  Expected<std::vector<lit::Directive>> directives =
      lit::parseDirectives(test.text);
  if (!directives)
    return directives.takeError();
  Expected<std::vector<std::string>> arguments =
      splitWords(options.frontendArguments);
  if (!arguments)
    return arguments.takeError();
  exec::Features features = featuresOf(bench);
  Expected<lit::Plan> plan = lit::planRuns(
      *directives, bench.settings.substitutions,
      [&](StringRef condition) { return features.holds(condition); });
  if (plan)
    forEachCommand(*plan, [&](lit::Command &command) {
      command.role = roleOf(command.name(), test.path, options, bench);
      if (bench.catalog.isFrontend(command))
        llvm::append_range(command.words, *arguments);
    });
  return plan;
}

std::string reasonToSkip(const Test &test, const Workbench &bench) {
  return featuresOf(bench).reasonToSkip(directivesOf(test));
}

std::vector<testfile::CheckReader> readersOf(const lit::Plan &plan) {
  std::vector<testfile::CheckReader> readers;
  for (const lit::CheckCall &call : plan.calls)
    if (call.readsTest())
      readers.push_back(
          {call.check.prefixes, call.check.commentPrefixes, call.part});
  return readers;
}

Document readDocument(const testfile::TestFile &file, const lit::Plan &plan) {
  Lines lines = file.lines();
  assignOwners(lines, readersOf(plan));
  return Document(std::move(lines));
}

std::string commandsOf(const lit::CheckCall &call, const lit::Plan &plan) {
  std::string commands = call.check.inputFile;
  for (size_t step :
       llvm::concat<const size_t>(call.prerequisites, ArrayRef(call.step))) {
    ArrayRef<lit::Command> stages = plan.steps[step].pipeline.commands;
    commands += "\n" + describe(stages);
    for (const lit::Command &stage : stages)
      commands += "\n" + llvm::join(stage.environment, "\n");
  }
  return commands;
}

Expected<std::shared_ptr<Execution>>
Execution::start(const Test &test, lit::Plan plan, const Workbench &bench) {
  auto execution = std::make_shared<Execution>();
  execution->planned = std::move(plan);
  exec::RunnerOptions options{.path = absolutePath(test.path),
                              .timeout = bench.timeout};
  if (!test.isOnDisk)
    options.standIn = test.text;
  if (Error error = exec::Runner::create(execution->planned, std::move(options),
                                         *bench.settings.toolchain,
                                         bench.executor, bench.pool)
                        .moveInto(execution->shell))
    return error;
  return execution;
}

std::vector<const exec::Output *>
Execution::run(ArrayRef<const lit::CheckCall *> calls) {
  std::vector<const exec::Output *> results = shell->run(calls);
  for (auto [call, output] : llvm::zip(calls, results))
    finished.emplace_back(call, output);
  return results;
}

Diagnostic skip(StringRef reason) {
  return makeError(Code::Skipped, wholeFile, "{}", reason);
}

std::string excuseFor(const Diagnostic &failure, const Test &test,
                      const lit::Plan &plan, const Workbench &bench) {
  if (failure.code != Code::ToolFailed)
    return "";
  if (std::string reason =
          featuresOf(bench).reasonForFailure(directivesOf(test));
      !reason.empty())
    return reason;
  Lines lines = testfile::TestFile(test.text).lines();
  for (const lit::Step &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      if (StringRef triple = languages::findTriple(command, lines);
          step.line == failure.place.line &&
          bench.settings.toolchain->lacksTargetOf(triple))
        return fmt::format("the compiler lacks the target {}",
                           triple.split('-').first);
  return "";
}

} // namespace recheck::engine
