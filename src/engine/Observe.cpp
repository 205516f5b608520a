#include "recheck/engine/Observe.h"

#include "Admission.h"
#include "Reading.h"
#include "Selection.h"
#include "Variation.h"
#include "recheck/engine/Section.h"
#include "recheck/exec/Targets.h"
#include "recheck/support/Text.h"

#include <set>

namespace recheck::engine {
namespace {

using testfile::TestFile;

bool hasChecks(const Test &test, const lit::Plan &plan) {
  return llvm::any_of(plan.calls, [&](const lit::CheckCall &call) {
    return llvm::any_of(call.check.prefixes, [&](StringRef prefix) {
      return filecheck::hasDirective(test.text, prefix);
    });
  });
}

/// `test`, with the source that a template in it stands for.
Expected<Test> expand(const Test &test, const Profile *profile,
                      const testfile::Quirks &quirks, const Workbench &bench) {
  for (const Profile &candidate :
       profile != nullptr ? ArrayRef(*profile) : bench.catalog.all()) {
    Expected<std::optional<std::string>> text =
        candidate.language.expand(test.path, test.text, quirks);
    if (!text)
      return text.takeError();
    if (*text)
      return Test{test.path, std::move(**text), test.named, /*isOnDisk=*/false,
                  test.variant};
  }
  return test;
}

/// Finds a fault that no RUN line in `runs` has shown.
Error findHiddenFailure(ArrayRef<Run> runs, exec::Runner &runner) {
  // A mistake in a RUN line may be why lit has come to no FileCheck call.
  if (runs.empty() && runner.verdictOfLit()) {
    Diagnostics faults = runner.runOtherLines();
    llvm::copy_if(
        runner.plan().obstacles, std::back_inserter(faults),
        [](const Diagnostic &it) { return it.code != Code::Unsupported; });
    if (!faults.empty())
      return faults.front();
  }
  // Under `not`, a missing target passes for the expected failure.
  auto complains = [](StringRef said) {
    return exec::stopsForTarget(said.split('\n').first);
  };
  for (const Run &run : runs)
    if (run.compiler->expect == lit::Command::Expect::Failure &&
        (complains(run.output->text) || complains(run.output->errors)))
      return makeError(Code::ToolFailed, run.line,
                       "'{}' exited with status 1, for want of a target",
                       run.compiler->name());
  return Error::success();
}

/// `isAsked` says that the command line chose the kind or an option, which an
/// idle test must not record.
Error requireRuns(const Selection &selection, Occasion occasion, bool isAsked,
                  const lit::Plan &plan, const profiles::Catalog &catalog) {
  const Profile &leader = *selection.profiles.front();
  for (const Run &run : selection.runs)
    if (run.format->traits.units != leader.language.holds &&
        run.format->traits.units != languages::UnitSort::Whole)
      return makeError(
                 Code::Unsupported, run.line,
                 "a test of the kind '{}' has no place for the checks of '{}'",
                 leader.name, run.compiler->name())
          .withHint("move the RUN line to a test of its own, or use --kind");
  if (!selection.runs.empty())
    return Error::success();
  if (occasion != Occasion::Update)
    return makeError(
               Code::Unsupported,
               plan.calls.empty() ? wholeFile
                                  : plan.calls.front().directive.line,
               "no RUN line sends output of a known kind to 'FileCheck %s'")
        .withHint("--kind {} checks any output, line by line",
                  catalog.all().back().name);
  if (isAsked)
    return makeError(Code::BadOption, wholeFile,
                     "with these options, no RUN line is one for the kind '{}'",
                     leader.name)
        .withHint("check the values of --kind and --tool");
  if (leader.quirks.tidiesWithoutRuns || leader.quirks.dropsIdleHeader)
    return Error::success();
  return skipForLackOfRuns();
}

/// Plans and runs the RUN lines, into `observed.runner`.
Expected<Selection> execute(const Test &test, const Request &request,
                            const Admission &admission, Observed &observed) {
  const Workbench &bench = observed.bench;
  const Setup &setup = observed.setup;
  const Profile &usual = admission.profile != nullptr
                             ? *admission.profile
                             : bench.catalog.all().front();
  Expected<lit::Plan> plan =
      planTest(test, bench,
               {setup.options.tool, usual.tool, setup.options.frontendArguments,
                setup.occasion == Occasion::FirstChecksAsScript});
  if (!plan)
    return plan.takeError();
  bool isFirst = setup.occasion != Occasion::Update;
  bool isHandWritten = isFirst && !request.adopt && hasChecks(test, *plan);
  if (isHandWritten && !bench.asScript)
    return skip("its checks are hand-written")
        .withHint("--adopt replaces them by generated ones");
  observed.plan = std::move(*plan);
  if (Error error =
          runTest(test, observed.plan, bench).moveInto(observed.runner))
    return error;

  bool choosesTool =
      llvm::any_of(request.checkOptions, [](const testfile::OptionUse &use) {
        return use.option->name == "--tool";
      });
  Expected<Selection> selection =
      selectRuns({.test = test,
                  .bench = bench,
                  .options = setup.options,
                  .quirks = setup.quirks,
                  .profile = admission.profile,
                  .hasOwnHeader = admission.header && admission.header->isOwn(),
                  .isNew = isFirst && !request.adopt,
                  .takeAll = isFirst && !isHandWritten,
                  .onlyThatKind = isFirst && request.profile != nullptr},
                 *observed.runner, observed.notes);
  if (Error error = selection
                        ? findHiddenFailure(selection->runs, *observed.runner)
                        : selection.takeError()) {
    Diagnostic failure = toDiagnostics(std::move(error)).front();
    std::string excuse =
        bench.asScript
            ? ""
            : excuseFor(failure, test, observed.runner->plan(), bench);
    // A MIR test that ends in `...` with no line feed after it makes llc's YAML
    // parser fail, with a message that does not hint at the cause.
    if (failure.code == Code::ToolFailed && !test.text.ends_with('\n'))
      failure.hint +=
          "\n  the file's last line has no line end, which may be the cause";
    return excuse.empty() ? failure : skip(excuse);
  }
  if (Error error = requireRuns(
          *selection, setup.occasion,
          !bench.asScript &&
              (choosesTool || (test.named && request.profile != nullptr)),
          observed.runner->plan(), bench.catalog))
    return error;
  return selection;
}

/// Now that the kinds are known, settles the options that they take.
Error completeSetup(ArrayRef<const Profile *> kinds, const Admission &admission,
                    const Workbench &bench, Setup &setup) {
  setup.profile = kinds.front();
  setup.otherProfiles = kinds.drop_front();
  setup.quirks.script = setup.profile->quirks;
  setup.quirks.script.keepsOtherHeaders &= !setup.quirks.dropsEveryHeader;
  if (Error error =
          resolveOptions(admission, bench, kinds).moveInto(setup.options))
    return error;
  return locate(testfile::LineFilter::compile(setup.options.filters)
                    .moveInto(setup.filter),
                admission.header ? admission.header->line : commandLine);
}

/// Tests of error messages and of data keep their hand-written checks. So do
/// such RUN lines beside others, unless the script would take them over anyway.
Error dropUnadoptableRuns(Observed &observed) {
  auto isUnfit = [&](const Run &run) {
    return run.units.empty() ||
           (run.format->hasFunctions() &&
            run.compiler->expect != lit::Command::Expect::Success);
  };
  if (llvm::all_of(observed.runs, isUnfit) &&
      observed.setup.options.checkGlobals != testfile::CheckGlobals::All)
    return skip("it checks errors or data, and not functions");
  std::deque<merge::Units> units;
  std::vector<Run> runs;
  for (auto [run, own] : llvm::zip(observed.runs, observed.units))
    if (!isUnfit(run) || !run.missedByScript) {
      runs.push_back(run);
      // A vector's elements stay where they are when it moves.
      units.push_back(std::move(own));
    }
  observed.runs = std::move(runs);
  observed.units = std::move(units);
  return Error::success();
}

/// Leaves out the units that only we can find, unless they are wanted.
void dropUnwantedUnits(const Section &section, Observed &observed) {
  // A test without checks, in which the script would find nothing at all, has
  // no bytes to match.
  if (!observed.bench.asScript && section.oldChecks.all().empty() &&
      llvm::all_of(section.runs, [](const Run &run) {
        return llvm::all_of(run.units,
                            std::mem_fn(&merge::Unit::missedByScript));
      }))
    return;

  std::set<std::string> dropped;
  for (auto [run, units] : llvm::zip(observed.runs, observed.units)) {
    if (run.part != section.part || run.missedByScript)
      continue;
    std::erase_if(units, [&](const merge::Unit &unit) {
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

Error survey(Observed &observed) {
  Expected<Sections> sections =
      divide(observed.setup, observed.source, observed.runs);
  if (!sections)
    return sections.takeError();
  for (const Section &section : *sections) {
    dropUnwantedUnits(section, observed);
    std::vector<languages::Compilation> compilations;
    for (const Run &run : observed.runs)
      if (run.part == section.part) {
        compilations.push_back({run.source, run.output->text});
        for (const merge::Unit &unit : run.units)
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

/// RUN lines that we do not generate for may still read generated checks.
void runOtherReaders(const Observed &observed) {
  PrefixSet generated;
  std::set<const lit::CheckCall *> ours;
  for (const Run &run : observed.runs) {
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

Expected<std::shared_ptr<const Observed>>
observe(const Test &test, const Request &request, const Workbench &bench) {
  Expected<Admission> admission = admit(test, request, bench);
  if (!admission)
    return admission.takeError();
  if (std::string reason = bench.asScript ? "" : reasonToSkip(test, bench);
      !reason.empty())
    return skip(reason);

  auto observed = std::make_shared<Observed>(
      Observed{bench, {test.path, admission->occasion}, TestFile(test.text)});
  Setup &setup = observed->setup;
  if (Error error = resolveOptions(*admission, bench).moveInto(setup.options))
    return error;
  setup.quirks =
      profiles::quirksOf(bench.settings.release, setup.options.version);
  Expected<Test> expanded =
      expand(test, admission->profile, setup.quirks, bench);
  if (!expanded)
    return expanded.takeError();

  Expected<Selection> selection =
      execute(*expanded, request, *admission, *observed);
  if (!selection)
    return selection.takeError();
  observed->runs = std::move(selection->runs);
  if (Error error =
          completeSetup(selection->profiles, *admission, bench, setup))
    return error;
  setup.options.kind = selection->overrulesOutput ? setup.profile->name : "";
  setup.commentOfText = setup.language().commentIn(test.text);
  if (!bench.asScript)
    noteIdleOptions(request.checkOptions, selection->profiles, bench,
                    observed->notes);
  if (Error error = readSource(*expanded, *observed))
    return error;
  if (Error error =
          request.adopt ? dropUnadoptableRuns(*observed) : Error::success())
    return error;
  if (Error error = survey(*observed))
    return error;
  if (Error error = test.hidesVariation ? hideVariation(*expanded, *observed)
                                        : Error::success())
    return error;
  runOtherReaders(*observed);
  return observed;
}

} // namespace recheck::engine
