#include "recheck/engine/Observe.h"

#include "Admission.h"
#include "Selection.h"
#include "Variation.h"
#include "recheck/engine/Section.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"

#include "llvm/Support/FileSystem.h"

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

/// Under `not`, a missing target passes for the expected failure.
Error findHiddenLackOfTarget(ArrayRef<Run> runs) {
  auto complains = [](StringRef said) {
    return said.split('\n').first.contains("error: unable to get target for");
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

/// Plans and runs the RUN lines, into `observed.execution`.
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
  if (Error error = Execution::start(test, std::move(*plan), bench)
                        .moveInto(observed.execution))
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
                 *observed.execution, observed.notes);
  if (Error error = selection ? findHiddenLackOfTarget(selection->runs)
                              : selection.takeError()) {
    Diagnostic failure = toDiagnostics(std::move(error)).front();
    std::string excuse =
        bench.asScript
            ? ""
            : excuseFor(failure, test, observed.execution->plan(), bench);
    return excuse.empty() ? failure : skip(excuse);
  }
  if (Error error = requireRuns(
          *selection, setup.occasion,
          !bench.asScript &&
              (choosesTool || (test.named && request.profile != nullptr)),
          observed.execution->plan(), bench.catalog))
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

/// With owners, whose units are called what their labels call them.
Lines readLines(const TestFile &file, const Observed &observed) {
  std::vector<testfile::CheckReader> readers;
  for (const Run &run : observed.runs)
    readers.push_back(
        {run.oldPrefixes, run.source->check.commentPrefixes, run.part,
         [&](StringRef pattern) { return run.format->unitInLabel(pattern); },
         [&](StringRef pattern) {
           return run.format->leadsIntoLabel(pattern);
         }});
  for (testfile::CheckReader &other : readersOf(observed.execution->plan())) {
    other.part.clear();
    readers.push_back(std::move(other));
  }
  const Setup &setup = observed.setup;
  Lines lines = file.lines();
  setup.language().markLiterals(lines);
  assignOwners(lines, readers);
  markHeader(lines, testfile::findHeader(file.bytes()), setup.comment(),
             setup.quirks.script);
  setup.language().refineOwners(lines, setup.path);
  return lines;
}

/// A label may decorate the name of its unit, as `_f:` and `"?f@@YAXXZ":` do.
void undecorate(Lines &lines, ArrayRef<Run> runs) {
  llvm::StringMap<StringRef> names;
  for (const Run &run : runs)
    for (const merge::Unit &unit : run.units.take_front(
             run.format->hasFunctions() ? run.units.size() : 0)) {
      names.insert_or_assign(unit.name, unit.name);
      names.try_emplace(run.format->unitInLabel(unit.label), unit.name);
    }
  testfile::renameUnits(lines, [&](StringRef name) {
    if (!names.contains(name) && name.starts_with("_") &&
        names.contains(name.drop_front()))
      name = name.drop_front();
    return names.contains(name) ? names.at(name) : name;
  });
}

Error splitOutputs(Observed &observed) {
  Expected<Sections> sections =
      divide(observed.setup, observed.source, observed.runs);
  if (!sections)
    return sections.takeError();
  observed.units.resize(observed.runs.size());
  return observed.bench.pool.tryEach(observed.runs.size(), [&](size_t index) {
    Run &run = observed.runs[index];
    const Section &section =
        *std::ranges::find(*sections, run.part, &Section::part);
    Error error =
        run.format->split(run, section.context, observed.execution->runner())
            .moveInto(observed.units[index]);
    run.units = observed.units[index];
    return locate(std::move(error), run.line);
  });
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
    if (Error error = observed.setup.language()
                          .survey(section.context, compilations,
                                  observed.execution->runner())
                          .moveInto(observed.layouts[section.part]))
      return error;
  }
  return Error::success();
}

Sighting sightingOf(const exec::Output &output, const Execution &execution) {
  llvm::sys::fs::UniqueID file{};
  std::ignore =
      llvm::sys::fs::getUniqueID(execution.runner().sourcePath(), file);
  return {output.text, execution.runner().privateFolders(), file.getDevice()};
}

languages::Layout withSlotsRenamed(languages::Layout layout,
                                   const llvm::StringMap<std::string> &names) {
  return [layout = std::move(layout), names](const languages::Context &context,
                                             Diagnostics &diagnostics) {
    Expected<languages::Outline> outline = layout(context, diagnostics);
    if (outline)
      for (auto &piece : *outline)
        if (auto *slot = std::get_if<languages::EmptySlot>(&piece);
            slot != nullptr && names.contains(slot->name))
          slot->name = names.at(slot->name);
    return outline;
  };
}

/// Gives the runs outputs with markers, and the units that those split into.
Error hideVariation(const Test &test, Observed &observed) {
  assert(!test.isOnDisk && "only a copy lies in folders that we know");
  // One more line at the end changes the checksum, and moves nothing.
  Test twin{test.path, test.text + "\n", test.named, /*isOnDisk=*/false,
            test.variant + 1};
  const lit::Plan &plan = observed.execution->plan();
  Expected<std::shared_ptr<Execution>> second =
      Execution::start(twin, plan, observed.bench);
  if (!second)
    return second.takeError();
  std::vector<const lit::CheckCall *> calls;
  for (const Run &run : observed.runs)
    calls.push_back(&(*second)->plan().calls[run.source - plan.calls.data()]);

  for (auto [run, other] : llvm::zip(observed.runs, (*second)->run(calls))) {
    if (!other->failure.empty())
      return other->failure.front();
    run.output = &observed.markedOutputs.emplace_back(
        exec::Output{markVariation(sightingOf(*run.output, *observed.execution),
                                   sightingOf(*other, **second)),
                     run.output->errors});
  }
  std::deque<merge::Units> plain = std::exchange(observed.units, {});
  if (Error error = splitOutputs(observed))
    return error;
  // The survey has placed the units under the names that the compiler knows.
  llvm::StringMap<std::string> names;
  for (auto [run, before, after] :
       llvm::zip(observed.runs, plain, observed.units)) {
    llvm::StringSet<> wanted(
        llvm::from_range,
        llvm::map_range(before, std::mem_fn(&merge::Unit::name)));
    std::erase_if(after, [&](const merge::Unit &unit) {
      return unit.missedByScript && !wanted.contains(unit.name) &&
             revealPatterns(unit.name) == unit.name;
    });
    for (auto [was, is] : llvm::zip(before, after))
      names[was.name] = is.name = revealPatterns(is.name);
    run.units = after;
  }
  for (auto &[part, layout] : observed.layouts)
    layout = withSlotsRenamed(std::move(layout), names);
  observed.setup.hasMarkers = true;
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
  for (const lit::CheckCall &call : observed.execution->plan().calls)
    if (call.readsTest() && !call.hypothetical && !ours.contains(&call) &&
        llvm::any_of(call.check.prefixes, [&](StringRef prefix) {
          return generated.contains(prefix);
        }))
      readers.push_back(&call);
  observed.execution->run(readers);
}

/// Checks go into the part that is compiled, if they have a place in it.
bool belongsInPart(const Run &run) {
  return !run.source->part.empty() &&
         (run.format->traits.units != languages::UnitSort::Whole ||
          !run.source->checkedPart().empty());
}

/// Fills in the source and the document. `test` is `observed.file`, expanded.
Error readSource(const Test &test, Observed &observed) {
  TestFile file(test.text);
  if (llvm::any_of(observed.runs, belongsInPart))
    for (Lines lines = file.lines(); Run &run : observed.runs)
      if (belongsInPart(run) &&
          !testfile::findPart(lines, run.source->part).empty())
        run.part = run.source->part;

  Lines lines = readLines(file, observed);
  // Only the scripts tidy the ends of lines.
  observed.source = observed.setup.profile->isOwn() ? lines : trimmed(lines);
  removeHeader(observed.source);
  // A script that writes no footer leaves an old one alone.
  if (observed.setup.profile->format.traits.scriptWritesFooter ||
      observed.setup.occasion != Occasion::Update)
    removeFooter(observed.source);
  if (Error error = splitOutputs(observed))
    return error;
  undecorate(observed.source, observed.runs);
  undecorate(lines, observed.runs);
  observed.isExpanded = test.text != observed.file.bytes();
  observed.document = observed.isExpanded ? observed.read(observed.file)
                                          : Document(std::move(lines));
  return Error::success();
}

} // namespace

Diagnostic skipForLackOfRuns() {
  return skip("its script takes none of its RUN lines")
      .withHint("--adopt takes over the others");
}

Document Observed::read(const TestFile &version) const {
  Lines lines = readLines(version, *this);
  undecorate(lines, runs);
  return Document(std::move(lines));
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
  observed->isOnDisk = test.isOnDisk;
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
  if (Error error = request.hidesVariation ? hideVariation(*expanded, *observed)
                                           : Error::success())
    return error;
  runOtherReaders(*observed);
  return observed;
}

} // namespace recheck::engine
