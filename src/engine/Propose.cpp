#include "recheck/engine/Propose.h"

#include "GateChecks.h"
#include "MatchChecks.h"
#include "Variation.h"
#include "recheck/formats/Warnings.h"
#include "recheck/languages/Triple.h"
#include "recheck/testfile/VariableIndex.h"

namespace recheck::engine {
namespace {

using formats::DeparturesFromScript;

/// The ways of writing the checks, tried in order until FileCheck passes. The
/// first gives exactly what LLVM's script writes; the later ones depart from it
/// more and more.
constexpr std::array attempts{
    DeparturesFromScript{},
    DeparturesFromScript{.exactCoverage = true},
    DeparturesFromScript{.exactCoverage = true, .safeGlobals = true},
    DeparturesFromScript{.exactCoverage = true, .anchoredLabels = true},
    DeparturesFromScript{
        .exactCoverage = true, .safeGlobals = true, .anchoredLabels = true},
};

/// Whether the checks of `document` pass on the output of every FileCheck call
/// that has run, with the prefixes that `runs` give each call. With
/// `isOldText`, all checks must pass; otherwise only the newly added ones.
Expected<bool> passes(const Document &document, ArrayRef<GeneratedRunLine> runs,
                      const TestWithOutputs &observed, bool isOldText) {
  std::deque<std::string> renumbered;
  std::vector<FileCheckJob> requests;
  for (const lit::CheckCall &call : observed.runner->plan().calls) {
    const exec::OutputForFileCheck *output = observed.runner->outputOf(call);
    if (output == nullptr || !output->failure.empty() || !call.readsTest())
      continue;
    FileCheckJob &added =
        requests.emplace_back(&call, call.check, output->text);
    if (isOldText &&
        !findUnusedPrefix(call.check, observed.file.bytes()).empty())
      return false;
    const GeneratedRunLine *run =
        std::ranges::find(runs, &call, &GeneratedRunLine::source);
    if (run == runs.end())
      continue;
    added.call.defaultPrefix &= call.check.prefixes == run->prefixes;
    added.call.prefixes = run->prefixes;
    if (auto moved = run->format->renumber(
            output->text, observed.runner->sourcePath(), document.lines()))
      added.input = renumbered.emplace_back(std::move(*moved));
  }
  auto mismatches = matchChecks(document, requests, observed.env);
  if (!mismatches)
    return mismatches.takeError();
  return isOldText
             ? mismatches->empty()
             : llvm::none_of(*mismatches, std::mem_fn(&FailedCheck::isNew));
}

/// Generates the checks in each of several ways, and picks the first version
/// that FileCheck passes. If `shape` is set, it narrows each version to the
/// chosen functions before FileCheck sees it.
Expected<RatedRegeneratedTest>
chooseDraft(const TestWithOutputs &observed,
            const RegeneratedTestDrafter &drafter,
            function_ref<Expected<Document>(const Document &)> shape) {
  std::vector<GeneratedRunLine> runs = drafter.runs();
  Document first;
  std::vector<Document> failed;
  for (DeparturesFromScript repairs : attempts) {
    Expected<Document> draft = drafter.draft(repairs);
    if (!draft)
      return draft.takeError();
    Expected<Document> shaped = shape ? shape(*draft) : *draft;
    if (!shaped)
      return shaped.takeError();
    auto isSame = [&](const Document &other) {
      return std::ranges::equal(shaped->lines(), other.lines(), {}, &Line::text,
                                &Line::text);
    };
    if (llvm::any_of(failed, isSame))
      continue;
    Expected<bool> fits = passes(*shaped, runs, observed, /*isOldText=*/false);
    if (!fits)
      return fits.takeError();
    if (!*fits) {
      first = failed.empty() ? *draft : first;
      failed.push_back(std::move(*shaped));
      continue;
    }
    return RatedRegeneratedTest{std::move(*draft),
                                failed.empty()
                                    ? GeneratedChecksQuality::Plain
                                    : GeneratedChecksQuality::NeedsRepairs};
  }
  return RatedRegeneratedTest{first, GeneratedChecksQuality::Fails};
}

/// Adds warnings about commands and output that would pass FileCheck and yet
/// deserve a look.
Error warnAboutOutput(const RegeneratedTestDrafter &drafter,
                      const TestWithOutputs &observed, Diagnostics &notes) {
  for (const TestSection &section : drafter.sections()) {
    formats::warnAboutCommands(section.runs, notes);
    if (observed.setup.mode == ReasonForWritingChecks::FirstChecks)
      formats::warnAboutNewTest(section.runs, section.context,
                                observed.setup.language(), notes);
    for (const std::vector<const GeneratedRunLine *> &runs :
         section.runsByFormat())
      if (Error error =
              runs.front()->format->addWarnings(runs, section.context, notes))
        return error;
  }
  return Error::success();
}

/// The details that a proposed update of these RUN lines has in any case, even
/// if it changes nothing.
Proposal::Details detailsFor(ArrayRef<GeneratedRunLine> runs,
                             const TestWithOutputs &observed) {
  Proposal::Details details;
  // With `--clang-args`, the commands that ran differ from the test's RUN
  // lines. So do not reuse their output to verify the result.
  if (observed.setup.options.frontendArguments.empty())
    details.basis = observed.runner;
  for (const GeneratedRunLine &run : runs) {
    ArrayRef<Line> lines =
        linesOfPart(observed.source, run.part, observed.runs);
    details.runs.push_back({run.line, describe(run.source->producers),
                            languages::targetOf(*run.source, lines), run.part,
                            run.oldPrefixes, run.prefixes,
                            run.format->traits.instructions});
  }
  return details;
}

WhyEditMayChangeOutput findDependence(const Document &after,
                                      const TestWithOutputs &observed,
                                      GeneratedChecksQuality quality) {
  const CheckGenerationSetup &setup = observed.setup;
  std::vector<languages::CompilerOutput> compilations;
  for (const GeneratedRunLine &run : observed.runs)
    compilations.push_back({run.source, run.actualOutput->text});
  // If the checks passed only after their variables were renamed, another round
  // of updating is needed. The next update keeps the new names and may no
  // longer need the repair, so it could write something else.
  bool namesMayChange = quality == GeneratedChecksQuality::NeedsRepairs &&
                        setup.testKind->format.traits.keepsOldNames &&
                        !setup.quirks.script.forgetsOldNames;
  if (namesMayChange ||
      setup.language().changesOutput(setup.path, observed.source, after.lines(),
                                     compilations))
    return WhyEditMayChangeOutput::OnLines;
  if (mayDependOnPath(after, observed))
    return WhyEditMayChangeOutput::OnPlace;
  bool hasLineNumbers =
      llvm::any_of(observed.runs, [&](const GeneratedRunLine &run) {
        return run.format
            ->renumber(run.actualOutput->text, observed.runner->sourcePath(),
                       after.lines())
            .has_value();
      });
  return hasLineNumbers ? WhyEditMayChangeOutput::Foreseen
                        : WhyEditMayChangeOutput::None;
}

Expected<Proposal> narrow(const Proposal &whole, const UnitSet &chosen,
                          const OptionsForProposingChecks &policy) {
  if (policy.narrow)
    return policy.narrow(whole, chosen);
  UnitSet needed = unitsNeededBy(chosen, whole.after());
  return whole.narrowedTo([&](const CheckedUnitId &unit) {
    // The checks of a function's data are updated along with the function. That
    // includes data that is no longer in the output, which the user could not
    // have selected by name.
    return chosen.contains(unit) || needed.contains(unit) ||
           (testfile::isDataUnit(unit.name) &&
            chosen.contains(
                {unit.part, testfile::withoutDetail(unit.name).str()}));
  });
}

/// The checks of an MC test with a `TEMPLATE:` block are generated for its
/// expanded text. This makes the proposal start from the file as it is on disk.
/// The two texts share only the comments that open the test.
Proposal withNumbersOfFile(const Proposal &proposal,
                           const TestWithOutputs &observed) {
  std::vector<unsigned> origins(observed.source.back().number);
  ArrayRef<Line> lines = observed.document.lines();
  for (const Line &line : observed.source) {
    if (line.number > lines.size() ||
        StringRef(lines[line.number - 1].text).rtrim() != line.text)
      break;
    origins[line.number - 1] = line.number;
  }
  return proposal.startingFrom(observed.file, observed.document, origins);
}

} // namespace

Expected<Proposal>
propose(const std::shared_ptr<const TestWithOutputs> &observed,
        const OptionsForProposingChecks &policy) {
  InputForGeneratingChecks piece{observed->setup, observed->source,
                                 observed->runs, observed->notes};
  for (const SourcePreparation &prepare : policy.preparations)
    if (Error error = prepare(*observed, piece))
      return error;
  Expected<RegeneratedTestDrafter> drafter =
      RegeneratedTestDrafter::create(*observed, piece, piece.notes);
  if (!drafter)
    return drafter.takeError();
  UnitSet units;
  if (policy.choose)
    if (Error error =
            policy.choose(*observed, drafter->placedUnits()).moveInto(units))
      return error;
  bool isDone = policy.choose && units.empty();
  if (!isDone && policy.onlyFailing &&
      testfile::findHeader(observed->file.bytes()))
    if (Error error =
            passes(observed->document, observed->runs, *observed, true)
                .moveInto(isDone))
      return error;
  if (isDone ||
      (policy.onlyFailing && observed->runner->verdictOfLit() == true &&
       testfile::findHeader(observed->file.bytes())))
    return Proposal::unchanged(observed->file).with([&](auto &details) {
      details = detailsFor(observed->runs, *observed);
    });
  if (Error error = warnAboutOutput(*drafter, *observed, piece.notes))
    return error;
  if (observed->runs.empty() && observed->setup.quirks.script.dropsIdleHeader)
    piece.notes.push_back(
        makeNote(1, "no RUN line uses {}, so the header does not belong here",
                 observed->setup.testKind->tool));

  Proposal::Details details = detailsFor(drafter->runs(), *observed);
  details.generation = {observed, observed->setup.mode, drafter->runs(),
                        drafter->placedUnits()};
  details.notes = piece.notes;
  details.accountedFor = piece.accountedFor;
  auto proposalFor = [&](Document draft) -> Expected<Proposal> {
    Proposal whole(observed->file, observed->document, std::move(draft),
                   details);
    return policy.choose ? narrow(whole, units, policy) : std::move(whole);
  };
  auto shape = [&](const Document &draft) -> Expected<Document> {
    if (!policy.choose)
      return draft;
    Expected<Proposal> narrowed = proposalFor(draft);
    if (!narrowed)
      return narrowed.takeError();
    return narrowed->after();
  };
  Expected<RatedRegeneratedTest> draft =
      chooseDraft(*observed, *drafter, shape);
  if (!draft)
    return draft.takeError();
  Expected<Proposal> chosen = proposalFor(draft->document);
  if (!chosen)
    return chosen;
  if (observed->runs.empty() && !chosen->changesFile())
    return skipForLackOfRuns();
  if (chosen->changesFile())
    chosen = chosen->with([&](Proposal::Details &known) {
      known.generation->passesOnItsOutput =
          draft->quality != GeneratedChecksQuality::Fails;
      known.dependence =
          findDependence(chosen->after(), *observed, draft->quality);
    });
  if (observed->isExpanded)
    return withNumbersOfFile(*chosen, *observed);
  return chosen;
}

UnitSet unitsNeededBy(const UnitSet &units, const Document &draft) {
  UnitSet labelled;
  for (const testfile::CheckBlock &block : draft.blocks())
    if (block.checks.front().kind == filecheck::DirectiveKind::Label)
      labelled.insert(block.owner().unit);
  UnitSet needed;
  testfile::VariableIndex variables(draft);
  for (const testfile::VariableMention &use : variables.uses())
    if (use.definition != nullptr && units.contains(use.check->owner->unit))
      if (const CheckedUnitId &definer = use.definition->check->owner->unit;
          !definer.name.empty() && !labelled.contains(definer))
        needed.insert(definer);
  return needed;
}

Expected<RatedRegeneratedTest>
chooseDraft(const TestWithOutputs &observed,
            const RegeneratedTestDrafter &drafter) {
  return chooseDraft(observed, drafter, nullptr);
}

bool leavesGaps(const TestWithOutputs &observed,
                const RegeneratedTestDrafter &drafter, const Document &draft) {
  OriginOfGeneratedChecks generation{nullptr, observed.setup.mode,
                                     drafter.runs(), drafter.placedUnits()};
  return llvm::any_of(compareCoverage(observed.document, draft, generation,
                                      observed.setup, {.allowsOldGaps = true}),
                      std::mem_fn(&Diagnostic::isError));
}

} // namespace recheck::engine
