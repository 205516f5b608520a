#include "recheck/engine/Observe.h"

#include "HeaderOptions.h"
#include "KindSelection.h"
#include "Reading.h"
#include "Variation.h"
#include "recheck/engine/Section.h"
#include "recheck/engine/Unordered.h"
#include "recheck/exec/Targets.h"
#include "recheck/support/Text.h"

#include <set>

namespace recheck::engine {
namespace {

using testfile::TestFile;

bool hasChecks(const TestVersion &test, const lit::RunPlan &plan) {
  return llvm::any_of(plan.calls, [&](const lit::CheckCall &call) {
    return llvm::any_of(call.check.prefixes, [&](StringRef prefix) {
      return filecheck::hasDirective(test.text, prefix);
    });
  });
}

/// Gives `test` with its `TEMPLATE:` block expanded, if it has one.
Expected<TestVersion> expand(const TestVersion &test, const TestKind *testKind,
                             const testfile::Quirks &quirks,
                             const TestEnvironment &env) {
  for (const TestKind &candidate :
       testKind != nullptr ? ArrayRef(*testKind) : env.catalog.all()) {
    Expected<std::optional<std::string>> text =
        candidate.language.expand(test.path, test.text, quirks);
    if (!text)
      return text.takeError();
    if (*text)
      return TestVersion{test.path, std::move(**text), test.named,
                         /*isOnDisk=*/false, test.variant};
  }
  return test;
}

/// Finds a failure that the RUN lines in `runs` do not report themselves: a
/// broken RUN line elsewhere, or a missing target hidden by `not`.
Error findHiddenFailure(ArrayRef<GeneratedRunLine> runs, exec::Runner &runner) {
  // If lit has reached no FileCheck call, look for a mistake in the RUN lines
  // that would explain that.
  if (runs.empty() && runner.verdictOfLit()) {
    Diagnostics faults = runner.runOtherLines();
    llvm::copy_if(
        runner.plan().obstacles, std::back_inserter(faults),
        [](const Diagnostic &it) { return it.code != ErrorCode::Unsupported; });
    if (!faults.empty())
      return faults.front();
  }
  // Report a compiler that was built without the test's target. Under `not`,
  // its failure would otherwise pass for the error that the test expects.
  auto complains = [](StringRef said) {
    return exec::stopsForTarget(said.split('\n').first);
  };
  for (const GeneratedRunLine &run : runs)
    if (run.compiler->expect == lit::Command::Expect::Failure &&
        (complains(run.output->text) || complains(run.output->errors)))
      return makeError(ErrorCode::ToolFailed, run.line,
                       "'{}' exited with status 1, for want of a target",
                       run.compiler->name());
  return Error::success();
}

/// Fails if no RUN line gets generated checks. `isAsked` says that the user
/// gave `--kind` or `--tool`. A value that fits no RUN line is an error, so
/// that it is not recorded in the header.
Error requireRuns(const KindSelection &selection, ReasonForWritingChecks mode,
                  bool isAsked, const lit::RunPlan &plan,
                  const kinds::TestKindCatalog &catalog) {
  const TestKind &primary = *selection.testKinds.front();
  for (const GeneratedRunLine &run : selection.runs)
    if (run.format->traits.units != primary.language.holds &&
        run.format->traits.units != languages::OutputSplitGranularity::Whole)
      return makeError(
                 ErrorCode::Unsupported, run.line,
                 "a test of the kind '{}' has no place for the checks of '{}'",
                 primary.name, run.compiler->name())
          .withHint("move the RUN line to a test of its own, or use --kind");
  if (!selection.runs.empty())
    return Error::success();
  if (mode != ReasonForWritingChecks::Update)
    return makeError(
               ErrorCode::Unsupported,
               plan.calls.empty() ? wholeFile
                                  : plan.calls.front().directive.line,
               "no RUN line sends output of a known kind to 'FileCheck %s'")
        .withHint("--kind {} checks any output, line by line",
                  catalog.all().back().name);
  if (isAsked)
    return makeError(ErrorCode::BadOption, wholeFile,
                     "with these options, no RUN line is one for the kind '{}'",
                     primary.name)
        .withHint("check the values of --kind and --tool");
  if (primary.quirks.tidiesWithoutRuns || primary.quirks.dropsIdleHeader)
    return Error::success();
  return skipForLackOfRuns();
}

/// Plans and runs the RUN lines, into `observed.runner`.
Expected<KindSelection> execute(const TestVersion &test,
                                const CheckGenerationOptions &request,
                                const HeaderOptions &given,
                                TestWithOutputs &observed) {
  const TestEnvironment &env = observed.env;
  const CheckGenerationSetup &setup = observed.setup;
  const TestKind &usual =
      given.testKind != nullptr ? *given.testKind : env.catalog.all().front();
  Expected<lit::RunPlan> plan =
      planTest(test, env,
               {setup.options.tool, usual.tool, setup.options.frontendArguments,
                setup.mode == ReasonForWritingChecks::FirstChecksAsScript});
  if (!plan)
    return plan.takeError();
  bool isFirst = setup.mode != ReasonForWritingChecks::Update;
  bool isHandWritten = isFirst && !request.adopt && hasChecks(test, *plan);
  if (isHandWritten && !env.asScript)
    return skip("its checks are hand-written")
        .withHint("--mend repairs those that fail; --adopt replaces them all "
                  "by generated ones");
  observed.plan = std::move(*plan);
  if (Error error = runTest(test, observed.plan, env).moveInto(observed.runner))
    return error;

  bool choosesTool = llvm::any_of(request.checkOptions,
                                  [](const testfile::HeaderOptionUse &use) {
                                    return use.option->name == "--tool";
                                  });
  Expected<KindSelection> selection =
      selectRuns({.test = test,
                  .env = env,
                  .options = setup.options,
                  .quirks = setup.quirks,
                  .testKind = given.testKind,
                  .hasOwnHeader = given.header && given.header->isOwn(),
                  .isNew = isFirst && !request.adopt,
                  .takeAll = isFirst && !isHandWritten,
                  .onlyThatKind = isFirst && request.testKind != nullptr},
                 *observed.runner, observed.notes);
  if (Error error = selection
                        ? findHiddenFailure(selection->runs, *observed.runner)
                        : selection.takeError()) {
    Diagnostic failure = toDiagnostics(std::move(error)).front();
    std::string excuse =
        env.asScript ? ""
                     : excuseFor(failure, test, observed.runner->plan(), env);
    // A MIR test that ends in `...` with no line feed after it makes llc's YAML
    // parser fail, with a message that does not hint at the cause.
    if (failure.code == ErrorCode::ToolFailed && !test.text.ends_with('\n'))
      failure.hint +=
          "\n  the file's last line has no line end, which may be the cause";
    return excuse.empty() ? failure : skip(excuse);
  }
  if (Error error = requireRuns(
          *selection, setup.mode,
          !env.asScript &&
              (choosesTool || (test.named && request.testKind != nullptr)),
          observed.runner->plan(), env.catalog))
    return error;
  return selection;
}

/// Finishes `setup` once the kinds of the test's output (IR, assembly, ...) are
/// known, since they decide which options apply.
Error completeSetup(ArrayRef<const TestKind *> kinds,
                    const HeaderOptions &given, const TestEnvironment &env,
                    CheckGenerationSetup &setup) {
  setup.testKind = kinds.front();
  setup.otherKinds = kinds.drop_front();
  setup.quirks.script = setup.testKind->quirks;
  setup.quirks.script.keepsOtherHeaders &= !setup.quirks.dropsEveryHeader;
  if (Error error = resolveOptions(given, env, kinds).moveInto(setup.options))
    return error;
  return locate(testfile::LineFilter::compile(setup.options.filters)
                    .moveInto(setup.filter),
                given.header ? given.header->line : commandLine);
}

/// For `--adopt`: drops the RUN lines that test error messages or data, which
/// keep their hand-written checks. A test with only such RUN lines is skipped,
/// except with `--check-globals all`. In a test that also has other RUN lines,
/// one is kept if LLVM's update script would generate checks for it.
Error dropUnadoptableRuns(TestWithOutputs &observed) {
  auto isUnfit = [&](const GeneratedRunLine &run) {
    return run.units.empty() ||
           (run.format->hasFunctions() &&
            run.compiler->expect != lit::Command::Expect::Success);
  };
  if (llvm::all_of(observed.runs, isUnfit) &&
      observed.setup.options.checkGlobals != testfile::CheckGlobalsMode::All)
    return skip("it checks errors or data, and not functions");
  std::deque<merge::OutputUnits> units;
  std::vector<GeneratedRunLine> runs;
  for (auto [run, own] : llvm::zip(observed.runs, observed.units))
    if (!isUnfit(run) || !run.missedByScript) {
      runs.push_back(run);
      // `run.units` points into this vector. It stays valid, since moving a
      // vector leaves its elements in place.
      units.push_back(std::move(own));
    }
  observed.runs = std::move(runs);
  observed.units = std::move(units);
  return Error::success();
}

/// Leaves out the functions that LLVM's script would not find in the output,
/// unless the test is new or has `--all-functions`.
void dropUnwantedUnits(const TestSection &section, TestWithOutputs &observed) {
  // In a test without checks, keep all functions if LLVM's script would find
  // none of them. The script then has no result that recheck must reproduce.
  if (!observed.env.asScript && section.oldChecks.all().empty() &&
      llvm::all_of(section.runs, [](const GeneratedRunLine &run) {
        return llvm::all_of(run.units,
                            std::mem_fn(&merge::OutputUnit::missedByScript));
      }))
    return;

  std::set<std::string> dropped;
  for (auto [run, units] : llvm::zip(observed.runs, observed.units)) {
    if (run.part != section.part || run.missedByScript)
      continue;
    std::erase_if(units, [&](const merge::OutputUnit &unit) {
      bool unwanted =
          unit.missedByScript && !section.context.wantsExtra(unit.name);
      if (unwanted)
        dropped.insert(unit.name);
      return unwanted;
    });
    run.units = units;
  }
  if (!dropped.empty())
    observed.notes.push_back(
        languages::passedOverNote(std::vector(dropped.begin(), dropped.end())));
}

Error survey(TestWithOutputs &observed) {
  Expected<TestSections> sections =
      divide(observed.setup, observed.source, observed.runs);
  if (!sections)
    return sections.takeError();
  for (const TestSection &section : *sections) {
    dropUnwantedUnits(section, observed);
    std::vector<languages::CompilerOutput> compilations;
    for (const GeneratedRunLine &run : observed.runs)
      if (run.part == section.part) {
        compilations.push_back({run.source, run.output->text});
        for (const merge::OutputUnit &unit : run.units)
          compilations.back().functions.push_back(unit.name);
      }
    if (Error error =
            observed.setup.language()
                .survey(section.context, compilations, *observed.runner)
                .moveInto(observed.layouts[section.part]))
      return error;
  }
  return Error::success();
}

/// Sorts the lines of plain-text output whose order varies between runs, so
/// that their checks are stable. Generated `-DAG` checks show that a test had
/// such lines before.
Error sortUnorderedText(const TestVersion &test, TestWithOutputs &observed) {
  std::vector<GeneratedRunLine *> runs;
  std::vector<const lit::CheckCall *> calls;
  for (GeneratedRunLine &run : observed.runs)
    if (run.format->traits.units == languages::OutputSplitGranularity::Whole &&
        (test.mayBeUnordered ||
         (observed.setup.mode == ReasonForWritingChecks::Update &&
          llvm::any_of(run.prefixes, [&](const std::string &prefix) {
            return StringRef(test.text).contains(prefix + "-DAG:");
          })))) {
      runs.push_back(&run);
      calls.push_back(run.source);
    }
  if (runs.empty())
    return Error::success();
  auto outputs = findUnorderedOutput(test, *observed.runner, calls,
                                     runsToFindUnordered, observed.env);
  if (!outputs)
    return outputs.takeError();
  for (auto [run, output] : llvm::zip_equal(runs, *outputs)) {
    run->output = run->actualOutput = &observed.markedOutputs.emplace_back(
        exec::OutputForFileCheck{std::move(output.text), run->output->errors});
    run->isUnordered = std::move(output.isUnordered);
  }
  return Error::success();
}

/// Runs the RUN lines that get no generated checks of their own but share a
/// prefix with one that does, since they read the generated checks too.
void runOtherReaders(const TestWithOutputs &observed) {
  PrefixSet generated;
  std::set<const lit::CheckCall *> ours;
  for (const GeneratedRunLine &run : observed.runs) {
    generated.insert_range(run.prefixes);
    ours.insert(run.source);
  }
  std::vector<const lit::CheckCall *> readers;
  for (const lit::CheckCall &call : observed.runner->plan().calls)
    if (call.readsTest() && !call.hypothetical && !ours.contains(&call) &&
        llvm::any_of(call.check.prefixes, [&](StringRef prefix) {
          return generated.contains(prefix);
        }))
      readers.push_back(&call);
  observed.runner->run(readers);
}

} // namespace

Diagnostic skipForLackOfRuns() {
  return skip("its script takes none of its RUN lines")
      .withHint("--adopt takes over the others");
}

Expected<std::shared_ptr<const TestWithOutputs>>
observe(const TestVersion &test, const CheckGenerationOptions &request,
        const TestEnvironment &env) {
  Expected<HeaderOptions> given = readHeaderOptions(test, request, env);
  if (!given)
    return given.takeError();
  if (std::string reason = env.asScript ? "" : reasonToSkip(test, env);
      !reason.empty())
    return skip(reason);

  auto observed = std::make_shared<TestWithOutputs>(
      TestWithOutputs{env, {test.path, given->mode}, TestFile(test.text)});
  CheckGenerationSetup &setup = observed->setup;
  if (Error error = resolveOptions(*given, env).moveInto(setup.options))
    return error;
  setup.quirks = kinds::quirksOf(env.settings.release, setup.options.version);
  Expected<TestVersion> expanded =
      expand(test, given->testKind, setup.quirks, env);
  if (!expanded)
    return expanded.takeError();

  Expected<KindSelection> selection =
      execute(*expanded, request, *given, *observed);
  if (!selection)
    return selection.takeError();
  observed->runs = std::move(selection->runs);
  if (Error error = completeSetup(selection->testKinds, *given, env, setup))
    return error;
  setup.options.kind = selection->overrulesOutput ? setup.testKind->name : "";
  setup.commentOfText = setup.language().commentIn(test.text);
  if (!env.asScript)
    warnAboutIneffectiveOptions(request.checkOptions, selection->testKinds, env,
                                observed->notes);
  if (Error error = sortUnorderedText(test, *observed))
    return error;
  if (Error error = readSource(*expanded, *observed))
    return error;
  if (Error error =
          request.adopt ? dropUnadoptableRuns(*observed) : Error::success())
    return error;
  if (Error error = survey(*observed))
    return error;
  bool isUnordered =
      llvm::any_of(observed->runs, [](const GeneratedRunLine &run) {
        return !run.isUnordered.empty();
      });
  if (Error error = test.hidesVariation && !isUnordered
                        ? hideVariation(*expanded, *observed)
                        : Error::success())
    return error;
  runOtherReaders(*observed);
  return observed;
}

} // namespace recheck::engine
