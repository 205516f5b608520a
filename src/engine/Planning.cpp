#include "recheck/engine/Planning.h"

#include "Admission.h"
#include "recheck/exec/Features.h"
#include "recheck/exec/Targets.h"
#include "recheck/languages/Triple.h"
#include "recheck/lit/RunText.h"
#include "recheck/support/Files.h"
#include "recheck/support/Footprint.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::engine {
namespace {

StringRef roleOf(StringRef program, StringRef path, const PlanOptions &options,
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

/// The first compiler that the test names. It is found in the text, since the
/// plan depends on what the compiler can do.
exec::Compiler firstCompiler(ArrayRef<lit::Directive> directives,
                             const Test &test, const Workbench &bench,
                             const PlanOptions &options) {
  const lit::Substitutions &substitutions = bench.settings.substitutions;
  for (const lit::Directive &directive : directives) {
    std::string text =
        llvm::expectedToOptional(substitutions.apply(directive.text))
            .value_or("");
    for (const lit::Token &token :
         llvm::expectedToOptional(lit::RunText(text).tokenize())
             .value_or(std::vector<lit::Token>())) {
      StringRef word = token.text;
      StringRef name = word.substr(word.rfind('/') + 1);
      if (StringRef role = roleOf(name, test.path, options, bench);
          !role.empty() && !name.empty() &&
          (word == name || word.starts_with("/")))
        return {word.str(), role.str()};
    }
  }
  return {"llc", "llc"};
}

exec::Features featuresOf(ArrayRef<lit::Directive> directives, const Test &test,
                          const Workbench &bench,
                          const PlanOptions &options = {}) {
  const Settings &settings = bench.settings;
  return {settings.features, settings.hasAllFeatures, *settings.toolchain,
          settings.substitutions.hasSuite()
              ? exec::Compiler()
              : firstCompiler(directives, test, bench, options)};
}

/// The triples cost a question to the compiler, so they are added on demand.
lit::Substitutions substitutionsFor(ArrayRef<lit::Directive> directives,
                                    const exec::Features &features,
                                    const Workbench &bench) {
  lit::Substitutions configured = bench.settings.substitutions;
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

/// A test whose directives are malformed fails when it is planned.
std::vector<lit::Directive> directivesOf(const Test &test) {
  return llvm::expectedToOptional(lit::parseDirectives(test.text))
      .value_or(std::vector<lit::Directive>());
}

Expected<exec::LitAdditions> additionsForLit(const Test &test,
                                             const Workbench &bench) {
  std::vector<lit::Directive> directives = directivesOf(test);
  exec::Features features = featuresOf(directives, test, bench);
  auto substitutions =
      substitutionsFor(directives, features, bench).forLit([&](StringRef text) {
        return features.holds(text);
      });
  if (!substitutions)
    return substitutions.takeError();
  return exec::LitAdditions{*substitutions, features.listFor(directives)};
}

exec::RunnerOptions runnerOptionsFor(const Test &test, const Workbench &bench) {
  return {.path = inRealFolder(test.path),
          .text = test.text,
          .isOnDisk = test.isOnDisk,
          .variant = test.variant,
          .timeout = bench.timeout,
          .needsTargets = !bench.asScript,
          .shell = bench.settings.shell};
}

} // namespace

Expected<lit::Plan> planTest(const Test &test, const Workbench &bench,
                             const PlanOptions &options) {
  if (Error error = checkEncoding(test.text))
    return error;
  Expected<std::vector<lit::Directive>> directives =
      lit::parseDirectives(test.text);
  if (!directives)
    return directives.takeError();
  Expected<std::vector<std::string>> arguments =
      splitWords(options.frontendArguments);
  if (!arguments)
    return arguments.takeError();
  exec::Features features = featuresOf(*directives, test, bench, options);
  Expected<lit::Plan> plan = lit::planRuns(
      *directives, substitutionsFor(*directives, features, bench),
      [&](StringRef condition) { return features.holds(condition); },
      {.path = absolutePath(test.path),
       .fileCheckOptions = bench.settings.fileCheckOptions,
       .unknownOptions = options.skipsUnknownOptions
                             ? filecheck::UnknownOptions::PassOver
                             : filecheck::UnknownOptions::Reject,
       .footprint = bench.executor.footprint()});
  if (plan)
    forEachCommand(*plan, [&](lit::Command &command) {
      // A suite turns `opt` into a path; the toolchain will do so again.
      command.words.front() =
          bench.settings.toolchain->nameOf(command.words.front()).str();
      command.role = roleOf(command.name(), test.path, options, bench);
      if (bench.catalog.isFrontend(command))
        llvm::append_range(command.words, *arguments);
    });
  return plan;
}

Expected<std::shared_ptr<exec::Runner>>
runTest(const Test &test, lit::Plan plan, const Workbench &bench) {
  return exec::Runner::start(
      std::move(plan), runnerOptionsFor(test, bench),
      [&] { return additionsForLit(test, bench); }, *bench.settings.toolchain,
      bench.executor, bench.pool);
}

bool passesRealLit(const Test &test, const Workbench &bench) {
  if (!test.isOnDisk || !bench.settings.shell.isSuite)
    return false;
  // The cache could not know what that run has read.
  if (Footprint *footprint = bench.executor.footprint())
    footprint->giveUp("lit has run it");
  auto plan = llvm::expectedToOptional(planTest(test, bench));
  auto additions = llvm::expectedToOptional(additionsForLit(test, bench));
  return additions &&
         llvm::expectedToOptional(exec::passesInRealFolder(
             plan.value_or(lit::Plan()), runnerOptionsFor(test, bench),
             *additions, *bench.settings.toolchain)) == true;
}

Expected<std::shared_ptr<exec::Runner>> runTest(const Test &test,
                                                const Workbench &bench) {
  Expected<lit::Plan> plan =
      planTest(test, bench, {.skipsUnknownOptions = bench.asScript});
  if (!plan)
    return plan.takeError();
  return runTest(test, std::move(*plan), bench);
}

std::string reasonToSkip(const Test &test, const Workbench &bench) {
  if (bench.settings.unsupported)
    return "lit's configuration marks the folder as unsupported";
  std::vector<lit::Directive> directives = directivesOf(test);
  return featuresOf(directives, test, bench).reasonToSkip(directives);
}

Diagnostic skip(StringRef reason) {
  return makeError(Code::Skipped, wholeFile, "{}", reason);
}

std::string excuseFor(const Diagnostic &failure, const Test &test,
                      const lit::Plan &plan, const Workbench &bench) {
  if (failure.code != Code::ToolFailed)
    return "";
  Lines lines = testfile::TestFile(test.text).lines();
  for (const lit::Step &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands) {
      if (step.line != failure.place.line || command.role.empty())
        continue;
      // A frontend emits IR for a target that it has no backend for.
      if (bench.catalog.isFrontend(command) &&
          (command.has("emit-llvm") || command.has("fsyntax-only") ||
           command.has("emit-pch")))
        continue;
      StringRef name = exec::namedArchitecture(command);
      if (name.empty())
        name = languages::findTriple(command, lines).split('-').first;
      if (bench.settings.toolchain->hasTarget(
              {command.words.front(), command.role}, name) == false)
        return fmt::format("the compiler lacks the target {}", name);
    }
  return "";
}

} // namespace recheck::engine
