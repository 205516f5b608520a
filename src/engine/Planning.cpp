#include "recheck/engine/Planning.h"

#include "HeaderOptions.h"
#include "recheck/engine/Model.h"
#include "recheck/exec/LitFeatures.h"
#include "recheck/exec/Targets.h"
#include "recheck/languages/Triple.h"
#include "recheck/lit/JoinedRunLine.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::engine {
namespace {

StringRef roleOf(StringRef program, StringRef path,
                 const RunLineReadingOptions &options,
                 const TestEnvironment &env) {
  const auto &roles = env.settings.toolRoles;
  if (auto role = roles.find(program); role != roles.end())
    return role->second;
  if (program == options.tool)
    return options.role;
  if (auto [stem, version] = program.rsplit('-'); consistsOf(version, isDigit))
    program = stem;
  for (const TestKind &testKind : env.catalog.all())
    if (!program.empty() &&
        (program == testKind.tool || program == testKind.toolAlias) &&
        (testKind.onlyExtensions.empty() ||
         llvm::any_of(testKind.onlyExtensions,
                      [&](StringRef end) { return path.ends_with(end); })))
      return testKind.tool;
  return "";
}

/// The first compiler that the RUN lines name. This scans their text and not
/// the parsed commands, since parsing needs the compiler's features for `%if`.
exec::ProgramWithLlvmRole firstCompiler(ArrayRef<lit::Directive> directives,
                                        const TestVersion &test,
                                        const TestEnvironment &env,
                                        const RunLineReadingOptions &options) {
  const lit::Substitutions &substitutions = env.settings.substitutions;
  for (const lit::Directive &directive : directives) {
    std::string text =
        llvm::expectedToOptional(substitutions.apply(directive.text))
            .value_or("");
    for (const lit::ShellToken &token :
         llvm::expectedToOptional(lit::JoinedRunLine(text).tokenize())
             .value_or(std::vector<lit::ShellToken>())) {
      StringRef word = token.text;
      StringRef name = word.substr(word.rfind('/') + 1);
      if (StringRef role = roleOf(name, test.path, options, env);
          !role.empty() && !name.empty() &&
          (word == name || word.starts_with("/")))
        return {word.str(), role.str()};
    }
  }
  return exec::defaultCompiler();
}

exec::LitFeatures featuresOf(ArrayRef<lit::Directive> directives,
                             const TestVersion &test,
                             const TestEnvironment &env,
                             const RunLineReadingOptions &options = {}) {
  const SuiteSettings &settings = env.settings;
  return {settings.features, settings.hasAllFeatures, *settings.toolchain,
          settings.substitutions.hasSuite()
              ? exec::ProgramWithLlvmRole()
              : firstCompiler(directives, test, env, options)};
}

/// The substitutions for a test's RUN lines. Those for triples, such as
/// `%target_triple`, need a call of the compiler, so they are added only if the
/// test uses them.
lit::Substitutions substitutionsFor(ArrayRef<lit::Directive> directives,
                                    const exec::LitFeatures &features,
                                    const TestEnvironment &env) {
  lit::Substitutions configured = env.settings.substitutions;
  if (!configured.hasSuite() &&
      llvm::any_of(directives, [&](const lit::Directive &directive) {
        std::string text =
            llvm::expectedToOptional(configured.apply(directive.text))
                .value_or("");
        return StringRef(text).contains("_abi_triple") ||
               StringRef(text).contains("%target_triple");
      }))
    configured.append(features.tripleSubstitutions());
  return configured;
}

bool needsDefaultRun(const TestVersion &test, const TestEnvironment &env) {
  return !env.settings.defaultRun.empty() &&
         !StringRef(test.text).contains("RUN:");
}

/// The test's lit directives; empty if they are malformed, which `planTest`
/// reports.
std::vector<lit::Directive> directivesOf(const TestVersion &test) {
  return llvm::expectedToOptional(lit::parseDirectives(test.text))
      .value_or(std::vector<lit::Directive>());
}

Expected<exec::ExtraLitSettings> additionsForLit(const TestVersion &test,
                                                 const TestEnvironment &env) {
  std::vector<lit::Directive> directives = directivesOf(test);
  exec::LitFeatures features = featuresOf(directives, test, env);
  auto substitutions =
      substitutionsFor(directives, features, env).forLit([&](StringRef text) {
        return features.holds(text);
      });
  if (!substitutions)
    return substitutions.takeError();
  return exec::ExtraLitSettings{*substitutions, features.listFor(directives)};
}

exec::RunnerOptions runnerOptionsFor(const TestVersion &test,
                                     const TestEnvironment &env) {
  exec::ShellOptions shell = env.settings.shell;
  // Do not hand the test to lit, which knows nothing of the command that
  // `--run` supplies.
  if (needsDefaultRun(test, env)) {
    shell.lit = nullptr;
    shell.obstacle.clear();
  }
  return {.path = inRealFolder(test.path),
          .text = test.text,
          .isOnDisk = test.isOnDisk,
          .variant = test.variant,
          .timeout = env.timeout,
          .needsTargets = !env.asScript,
          .shell = std::move(shell)};
}

} // namespace

Expected<lit::RunPlan> planTest(const TestVersion &test,
                                const TestEnvironment &env,
                                const RunLineReadingOptions &options) {
  if (Error error = checkEncoding(test.text))
    return error;
  Expected<std::vector<lit::Directive>> directives =
      lit::parseDirectives(test.text);
  if (!directives)
    return directives.takeError();
  if (StringRef command = env.settings.defaultRun; needsDefaultRun(test, env))
    directives->push_back(
        {lit::Directive::Keyword::Run,
         command.str() + (command.contains_insensitive("FileCheck")
                              ? ""
                              : " | FileCheck %s"),
         /*line=*/1, /*lastLine=*/1});
  Expected<std::vector<std::string>> arguments =
      splitWords(options.frontendArguments);
  if (!arguments)
    return arguments.takeError();
  exec::LitFeatures features = featuresOf(*directives, test, env, options);
  Expected<lit::RunPlan> plan = lit::planRuns(
      *directives, substitutionsFor(*directives, features, env),
      [&](StringRef condition) { return features.holds(condition); },
      {.path = absolutePath(test.path),
       .fileCheckOptions = env.settings.fileCheckOptions,
       .unknownOptions = options.skipsUnknownOptions
                             ? filecheck::OnUnknownOption::PassOver
                             : filecheck::OnUnknownOption::Reject,
       .dependencies = env.executor.dependencies()});
  if (plan)
    forEachCommand(*plan, [&](lit::Command &command) {
      // lit's substitutions turn `opt` into a path. Go back to the bare name,
      // which the toolchain looks up again when the command runs.
      command.words.front() =
          env.settings.toolchain->nameOf(command.words.front()).str();
      command.role = roleOf(command.name(), test.path, options, env);
      if (env.catalog.isFrontend(command))
        llvm::append_range(command.words, *arguments);
    });
  return plan;
}

Expected<std::shared_ptr<exec::Runner>> runTest(const TestVersion &test,
                                                lit::RunPlan plan,
                                                const TestEnvironment &env) {
  auto start = [test, &env](lit::RunPlan plan) {
    return exec::Runner::start(
        std::move(plan), runnerOptionsFor(test, env),
        [&] { return additionsForLit(test, env); }, *env.settings.toolchain,
        env.executor, env.pool);
  };
  // Do not reuse saved output for a run in a numbered copy of the test's
  // folder, since the purpose of such a run is to show whether the output
  // varies.
  if (env.savedOutputs == nullptr || test.variant != 0)
    return start(std::move(plan));
  return env.savedOutputs->recallOrStart(
      std::move(plan), runnerOptionsFor(test, env), env.pool, start);
}

bool passesRealLit(const TestVersion &test, const TestEnvironment &env) {
  if (!test.isOnDisk || !env.settings.shell.isSuite ||
      needsDefaultRun(test, env))
    return false;
  // Do not cache the result, since the files that lit's own run reads are not
  // recorded.
  if (FileDependencies *dependencies = env.executor.dependencies())
    dependencies->giveUp("lit has run it");
  auto plan = llvm::expectedToOptional(planTest(test, env));
  auto additions = llvm::expectedToOptional(additionsForLit(test, env));
  return additions &&
         llvm::expectedToOptional(exec::passesInRealFolder(
             plan.value_or(lit::RunPlan()), runnerOptionsFor(test, env),
             *additions, *env.settings.toolchain)) == true;
}

Expected<std::shared_ptr<exec::Runner>> runTest(const TestVersion &test,
                                                const TestEnvironment &env) {
  Expected<lit::RunPlan> plan =
      planTest(test, env, {.skipsUnknownOptions = env.asScript});
  if (!plan)
    return plan.takeError();
  return runTest(test, std::move(*plan), env);
}

std::string reasonToSkip(const TestVersion &test, const TestEnvironment &env) {
  if (env.settings.unsupported)
    return "lit's configuration marks the folder as unsupported";
  std::vector<lit::Directive> directives = directivesOf(test);
  return featuresOf(directives, test, env).reasonToSkip(directives);
}

Diagnostic skip(StringRef reason) {
  return makeError(ErrorCode::Skipped, wholeFile, "{}", reason);
}

std::string excuseFor(const Diagnostic &failure, const TestVersion &test,
                      const lit::RunPlan &plan, const TestEnvironment &env) {
  if (failure.code != ErrorCode::ToolFailed)
    return "";
  Lines lines = testfile::TestFile(test.text).lines();
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands) {
      if (step.line != failure.place.line || command.role.empty())
        continue;
      if (!exec::needsBackend(command))
        continue;
      StringRef name = exec::namedArchitecture(command);
      if (name.empty())
        name = languages::findTriple(command, lines).split('-').first;
      if (env.settings.toolchain->hasTarget(
              {command.words.front(), command.role}, name) == false)
        return fmt::format("the compiler lacks the target {}", name);
    }
  return "";
}

} // namespace recheck::engine
