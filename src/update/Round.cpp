#include "recheck/update/Round.h"

#include "recheck/exec/Features.h"
#include "recheck/filecheck/Directive.h"
#include "recheck/kinds/Registry.h"
#include "recheck/kinds/common/IrSource.h"
#include "recheck/kinds/mc/Template.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/update/Admission.h"
#include "recheck/update/Adopt.h"
#include "recheck/update/Draft.h"
#include "recheck/update/FalseHeader.h"
#include "recheck/update/Judge.h"
#include "recheck/update/MergePrefixes.h"
#include "recheck/update/Selection.h"
#include "recheck/update/Skipping.h"

namespace recheck {
namespace {

using Status = TestResult::Status;

bool movesCode(ArrayRef<Line> draft) {
  return llvm::any_of(llvm::enumerate(draft), [](const auto &entry) {
    const Line &line = entry.value();
    StringRef code = StringRef(line.text).ltrim();
    return !code.empty() && !code.starts_with("//") &&
           line.number != entry.index() + 1;
  });
}

/// A `!srcloc` node holds an offset, which moves when a line above grows.
bool checksByteOffsets(StringRef text) {
  return text.contains("!srcloc") && text.contains("= !{i64 ");
}

/// Each step needs those before it.
class Round {
public:
  Round(const TestInput &input, const UpdateOptions &options,
        const Settings &settings, WorkerPool &pool, TestResult &result,
        std::vector<unsigned> *keptLines)
      : input(input), options(options), settings(settings), result(result),
        keptLines(keptLines), features(settings.features, *settings.toolchain),
        setup{.path = input.path, .pool = &pool} {}

  Error run() {
    for (Error (Round::*step)() :
         {&Round::read, &Round::planRuns, &Round::execute, &Round::split,
          &Round::edit, &Round::judge}) {
      if (Error error = (this->*step)())
        return error;
      if (stopped)
        break;
    }
    return Error::success();
  }

  bool unsettled = false;

private:
  Error stop(Status status, const Twine &reason = "", const Twine &hint = "") {
    stopped = true;
    result.status = status;
    result.skipReason = reason.str();
    if (status == Status::Skipped && input.named)
      result.diagnostics.push_back(
          makeNote(wholeFile, "skipped: {}", reason.str())
              .withHint("{}", hint.str()));
    return Error::success();
  }

  Error read() {
    if (input.contents)
      text = *input.contents;
    else if (Error error = readFile(input.path).moveInto(text))
      return error;
    if (Error error = admit(input, text, options).moveInto(admission))
      return error;
    if (admission.refusal)
      return stop(*admission.refusal, admission.reason, admission.hint);
    setup.fresh = !admission.header || options.adopt;
    setup.asScript = options.dropIn.has_value();
    setup.hadConflicts = keptLines != nullptr;
    if (Error error =
            resolveOptions(admission, settings.release).moveInto(setup.options))
      return error;
    setup.format = resolveFormat(settings.release, setup.options.version);
    return Error::success();
  }

  Error planRuns() {
    if (Error error = lit::parseDirectives(text).moveInto(directives))
      return error;
    if (std::string reason = features.reasonToSkip(directives);
        !reason.empty() && !options.dropIn)
      return stop(Status::Skipped, reason);
    if (Error error = lit::planRuns(directives, settings.substitutions,
                                    [&](StringRef condition) {
                                      return features.holds(condition);
                                    })
                          .moveInto(plan))
      return error;
    if (!admission.header && !options.adopt && !options.dropIn && hasChecks())
      return stop(Status::Skipped, "its checks are hand-written",
                  "--adopt replaces them by generated ones");
    return lit::appendArguments(plan, "clang", setup.options.clangArguments);
  }

  bool hasChecks() const {
    return llvm::any_of(plan.runs, [&](const lit::CheckRun &run) {
      return llvm::any_of(run.check.prefixes, [&](StringRef prefix) {
        return filecheck::hasDirective(text, prefix);
      });
    });
  }

  Error execute() {
    if (setup.format.mcTemplates && StringRef(input.path).ends_with(".s") &&
        admission.kind.value_or(KindId::MC) == KindId::MC)
      if (Error error = mc::expandTemplate(text).moveInto(expanded))
        return error;
    if (Error error =
            exec::Runner::create(plan,
                                 {absolutePath(input.path),
                                  expanded ? expanded : input.contents,
                                  options.timeout},
                                 *settings.toolchain, log, *setup.pool)
                .moveInto(runner))
      return error;
    setup.runner = runner.get();
    Expected<Selection> selection =
        selectRuns({.plan = plan,
                    .path = input.path,
                    .text = text,
                    .options = setup.options,
                    .format = setup.format,
                    .settings = settings,
                    .kind = admission.kind,
                    .takeAll = setup.fresh && !(options.dropIn && hasChecks()),
                    .onlyThatKind = options.kind.has_value() && setup.fresh},
                   *runner, result.diagnostics);
    if (options.logCommands)
      llvm::append_range(result.commands, log.descriptions());
    if (!selection)
      return explainFailure(selection.takeError());
    runs = std::move(selection->runs);
    setup.kind = &kindFor(selection->fileKind);
    if (Error error = findHiddenLackOfTarget(runs))
      return explainFailure(std::move(error));
    // Even with no RUN line to take, the IR script tidies the source.
    if (!runs.empty() || (!setup.fresh && selection->fileKind == KindId::IR))
      return Error::success();
    if (admission.header && !options.adopt && !options.onlyFailing &&
        selection->fileKind == KindId::MCA)
      return dropFalseHeader();
    if (!setup.fresh)
      return skipForLackOfRuns();
    return makeError(Code::BadInput,
                     plan.runs.empty() ? 0 : plan.runs.front().directive.line,
                     "no RUN line sends a compiler's output to 'FileCheck %s'")
        .withHint(
            "name another tool with --tool, or under 'tools' in .recheck.yaml");
  }

  Error dropFalseHeader() {
    result.oldText = text;
    if (Error error = removeFalseHeader(text, *admission.header, plan,
                                        {.path = absolutePath(input.path),
                                         .timeout = options.timeout},
                                        *settings.toolchain, log, *setup.pool)
                          .moveInto(result.newText))
      return error;
    result.diagnostics.push_back(makeNote(
        admission.header->line,
        "no RUN line uses llvm-mca, so the header does not belong here"));
    return stop(Status::Changed);
  }

  Error skipForLackOfRuns() {
    return stop(Status::Skipped, "its script takes none of its RUN lines",
                "--adopt takes over the others");
  }

  Error explainFailure(Error error) {
    Diagnostic failure = toDiagnostics(std::move(error)).front();
    std::string reason;
    if (!options.dropIn)
      reason = reasonToSkipFailure(failure, text, directives, plan, settings);
    return reason.empty() ? Error(failure) : stop(Status::Skipped, reason);
  }

  Error split() {
    std::vector<KindId> kinds{setup.kind->traits.id};
    for (const Run &run : runs)
      kinds.push_back(run.kind->traits.id);
    if (Error error = resolveOptions(admission, settings.release, kinds)
                          .moveInto(setup.options))
      return error;
    if (Error error =
            LineFilter::compile(setup.options.filters).moveInto(setup.filter))
      return locate(std::move(error),
                    admission.header ? admission.header->line : 0);
    setup.onlyFunction = options.function;

    file.emplace(expanded ? *expanded : text);
    setup.lines = file->lines(setup.kind->traits.syntax);
    removeHeader(setup.lines, admission.header, setup.comment());
    // A script that writes no footer leaves an old one alone.
    if (setup.kind->traits.scriptWritesFooter || setup.fresh ||
        options.mergePrefixes)
      removeFooter(setup.lines);
    if (Error error = divide())
      return error;
    for (const auto &section : sections)
      if (Error error = section->split(setup, result.diagnostics))
        return error;
    return Error::success();
  }

  Error divide() {
    return Section::divide(setup, std::exchange(runs, {})).moveInto(sections);
  }

  Error outline(Diagnostics &diagnostics) {
    for (const auto &section : sections)
      if (Error error =
              setup.kind->outline(section->runs, section->context, diagnostics)
                  .moveInto(section->outline))
        return error;
    return Error::success();
  }

  /// The steps that change the source or the RUN lines, if asked for.
  Error edit() {
    if (options.adopt)
      if (Error error = adopt())
        return error;
    if (options.mergePrefixes) {
      Diagnostics premature;
      if (Error error = outline(premature))
        return error;
      return mergePrefixes(setup, sections, plan, *file);
    }
    if (setup.options.mergeLines)
      noteUnsharedRuns(sections, result.diagnostics);
    return Error::success();
  }

  Error adopt() {
    // RUN lines that print no functions, such as tests of error messages, keep
    // their hand-written checks.
    runs = takeRuns(sections);
    if (llvm::any_of(runs, [](const Run &run) { return !run.units.empty(); }))
      std::erase_if(runs, [](const Run &run) { return run.units.empty(); });
    Diagnostics premature;
    if (Error error = divide())
      return error;
    if (Error error = outline(premature))
      return error;
    Lines adopted = adoptChecks(setup, sections, result.diagnostics);
    runs = takeRuns(sections);
    setup.lines = std::move(adopted);
    return divide();
  }

  Error judge() {
    if (Error error = outline(result.diagnostics))
      return error;
    if (Error error = requireFunction())
      return error;
    summarize();

    Judge judge(setup, sections, plan, *file, text);
    if (options.onlyFailing && admission.header) {
      // Comparing with a draft is much cheaper than running FileCheck.
      Expected<Lines> draft = makeDraft(setup, sections, {});
      if (!draft)
        return draft.takeError();
      if (file->join(*draft) == text || judge.oldTextPasses())
        return stop(Status::Unchanged);
    }
    bool repaired = false;
    Expected<Lines> draft =
        judge.acceptableDraft(result.diagnostics, &repaired);
    if (!draft)
      return draft.takeError();
    for (const Line &line : *draft)
      if (keptLines != nullptr && line.number != 0)
        keptLines->push_back(line.number);
    std::string newText = file->join(*draft);
    if (newText == text)
      return result.runs.empty() ? skipForLackOfRuns()
                                 : stop(Status::Unchanged);

    unsettled = setup.kind->traits.outputFollowsLines &&
                (movesCode(*draft) || checksByteOffsets(newText));
    unsettled |= repaired && setup.kind->traits.id == KindId::IR;
    result.status = Status::Changed;
    result.oldText = text;
    result.newText = std::move(newText);
    return Error::success();
  }

  Error requireFunction() const {
    if (options.function.empty())
      return Error::success();
    for (const auto &section : sections)
      for (const auto &piece : section->outline)
        if (const auto *slot = std::get_if<Slot>(&piece);
            slot != nullptr && slot->name == options.function)
          return Error::success();
    if (setup.options.includeGeneratedFunctions)
      return makeError(
          Code::BadInput, wholeFile,
          "--function cannot update a test that has --include-generated-funcs");
    return makeError(Code::BadInput, wholeFile,
                     "the test has no function named '{}'", options.function);
  }

  void summarize() {
    std::vector<const Run *> all;
    for (const auto &section : sections)
      for (const Run &run : section->runs) {
        all.push_back(&run);
        StringRef target = findTriple(*run.compiler, section->context.lines);
        result.runs.push_back(
            {run.line(), run.kind->traits.id,
             lit::describe(run.source->producers),
             (target.empty() ? run.compiler->valueOf("march") : target).str(),
             run.source->part, run.source->check.prefixes, run.prefixes});
        for (const lit::Command &command : run.source->producers)
          if (&command == run.compiler || command.name() == "clang")
            addCompiler(command);
      }
    setup.options.alsoGenerate = prefixesToRecord(all);
  }

  void addCompiler(const lit::Command &command) {
    std::optional<std::string> path = llvm::expectedToOptional(
        settings.toolchain->find(command.words.front()));
    if (path && !llvm::is_contained(result.compilers, *path))
      result.compilers.push_back(*path);
  }

  const TestInput &input;
  const UpdateOptions &options;
  const Settings &settings;
  TestResult &result;
  std::vector<unsigned> *keptLines;
  exec::Features features;
  exec::LoggingExecutor log{*settings.executor};
  bool stopped = false;

  std::string text;
  /// The source that the template in `text` stands for, if there is one.
  std::optional<std::string> expanded;
  Admission admission;
  std::vector<lit::Directive> directives;
  lit::Plan plan;
  std::unique_ptr<exec::Runner> runner;
  std::optional<TestFile> file;
  TestSetup setup;
  /// Empty while the sections hold them.
  std::vector<Run> runs;
  Sections sections;
};

} // namespace

Expected<RoundOutcome> runRound(const TestInput &input,
                                const UpdateOptions &options,
                                const Settings &settings, WorkerPool &pool,
                                TestResult &result,
                                std::vector<unsigned> *keptLines) {
  Round round(input, options, settings, pool, result, keptLines);
  if (Error error = round.run())
    return error;
  return round.unsettled ? RoundOutcome::Unsettled : RoundOutcome::Settled;
}

} // namespace recheck
