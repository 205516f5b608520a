#include "recheck/engine/Propose.h"

#include "Coverage.h"
#include "Variation.h"
#include "Verify.h"
#include "recheck/formats/Warnings.h"
#include "recheck/languages/Triple.h"
#include "recheck/testfile/VariableIndex.h"

namespace recheck::engine {
namespace {

using formats::Repairs;

/// The scripts' bytes first, then ever larger departures from them.
constexpr std::array attempts{
    Repairs{},
    Repairs{.exactCoverage = true},
    Repairs{.exactCoverage = true, .safeGlobals = true},
    Repairs{.exactCoverage = true, .anchoredLabels = true},
    Repairs{.exactCoverage = true, .safeGlobals = true, .anchoredLabels = true},
};

/// Matches `document` against every call that has run, with the prefixes that
/// `runs` give it. Of a draft, only the added checks have to pass.
Expected<bool> passes(const Document &document, ArrayRef<Run> runs,
                      const Observed &observed, bool isOldText) {
  std::deque<std::string> renumbered;
  std::vector<Verification> verifications;
  for (const lit::CheckCall &call : observed.runner->plan().calls) {
    const exec::Output *output = observed.runner->outputOf(call);
    if (output == nullptr || !output->failure.empty() || !call.readsTest())
      continue;
    Verification &added =
        verifications.emplace_back(&call, call.check, output->text);
    if (isOldText &&
        !findUnusedPrefix(call.check, observed.file.bytes()).empty())
      return false;
    const Run *run = std::ranges::find(runs, &call, &Run::source);
    if (run == runs.end())
      continue;
    added.call.defaultPrefix &= call.check.prefixes == run->prefixes;
    added.call.prefixes = run->prefixes;
    if (auto moved = run->format->renumber(
            output->text, observed.runner->sourcePath(), document.lines()))
      added.input = renumbered.emplace_back(std::move(*moved));
  }
  auto mismatches = verify(document, verifications, observed.bench);
  if (!mismatches)
    return mismatches.takeError();
  return isOldText ? mismatches->empty()
                   : llvm::none_of(*mismatches, std::mem_fn(&Mismatch::isNew));
}

/// `shape`, if set, turns a draft into the document to judge.
Expected<RatedDraft>
chooseDraft(const Observed &observed, const Drafter &drafter,
            function_ref<Expected<Document>(const Document &)> shape) {
  std::vector<Run> runs = drafter.runs();
  Document first;
  std::vector<Document> failed;
  for (Repairs repairs : attempts) {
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
    return RatedDraft{std::move(*draft),
                      failed.empty() ? Quality::Plain : Quality::NeedsRepairs};
  }
  return RatedDraft{first, Quality::Fails};
}

/// Says what would pass FileCheck and yet deserves a look.
Error warnAboutOutput(const Drafter &drafter, const Observed &observed,
                      Diagnostics &notes) {
  for (const Section &section : drafter.sections()) {
    formats::warnAboutCommands(section.runs, notes);
    if (observed.setup.occasion == Occasion::FirstChecks)
      formats::warnAboutNewTest(section.runs, section.context,
                                observed.setup.language(), notes);
    for (const std::vector<const Run *> &runs : section.runsByFormat())
      if (Error error =
              runs.front()->format->addWarnings(runs, section.context, notes))
        return error;
  }
  return Error::success();
}

/// The details that every proposal for `runs` has, also one that changes
/// nothing.
Proposal::Details detailsFor(ArrayRef<Run> runs, const Observed &observed) {
  Proposal::Details details;
  // With more arguments for the frontend, it was not the test that ran.
  if (observed.setup.options.frontendArguments.empty())
    details.basis = observed.runner;
  for (const Run &run : runs) {
    ArrayRef<Line> lines =
        linesOfPart(observed.source, run.part, observed.runs);
    details.runs.push_back({run.line, describe(run.source->producers),
                            languages::targetOf(*run.source, lines), run.part,
                            run.oldPrefixes, run.prefixes,
                            run.format->traits.instructions});
  }
  return details;
}

Dependence findDependence(const Document &after, const Observed &observed,
                          Quality quality) {
  const Setup &setup = observed.setup;
  std::vector<languages::Compilation> compilations;
  for (const Run &run : observed.runs)
    compilations.push_back({run.source, run.actualOutput->text});
  // Names that a repair gave are kept, and may make the repair needless.
  bool namesMayChange = quality == Quality::NeedsRepairs &&
                        setup.profile->format.traits.keepsOldNames &&
                        !setup.quirks.script.forgetsOldNames;
  if (namesMayChange ||
      setup.language().changesOutput(setup.path, observed.source, after.lines(),
                                     compilations))
    return Dependence::OnLines;
  if (mayDependOnPath(after, observed))
    return Dependence::OnPlace;
  bool hasLineNumbers = llvm::any_of(observed.runs, [&](const Run &run) {
    return run.format
        ->renumber(run.actualOutput->text, observed.runner->sourcePath(),
                   after.lines())
        .has_value();
  });
  return hasLineNumbers ? Dependence::Foreseen : Dependence::None;
}

Expected<Proposal> narrow(const Proposal &whole, const UnitSet &chosen,
                          const Policy &policy) {
  if (policy.narrow)
    return policy.narrow(whole, chosen);
  UnitSet needed = unitsNeededBy(chosen, whole.after());
  return whole.narrowedTo([&](const UnitId &unit) {
    // Data that is no longer printed could not be chosen.
    return chosen.contains(unit) || needed.contains(unit) ||
           (testfile::isDataUnit(unit.name) &&
            chosen.contains(
                {unit.part, testfile::withoutDetail(unit.name).str()}));
  });
}

/// Only the opening comments of an expanded template are lines of the file.
Proposal withNumbersOfFile(const Proposal &proposal, const Observed &observed) {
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

Expected<Proposal> propose(const std::shared_ptr<const Observed> &observed,
                           const Policy &policy) {
  DraftInput piece{observed->setup, observed->source, observed->runs,
                   observed->notes};
  for (const Preparation &prepare : policy.preparations)
    if (Error error = prepare(*observed, piece))
      return error;
  Expected<Drafter> drafter = Drafter::create(*observed, piece, piece.notes);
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
                 observed->setup.profile->tool));

  Proposal::Details details = detailsFor(drafter->runs(), *observed);
  details.generation = {observed, observed->setup.occasion, drafter->runs(),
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
  Expected<RatedDraft> draft = chooseDraft(*observed, *drafter, shape);
  if (!draft)
    return draft.takeError();
  Expected<Proposal> chosen = proposalFor(draft->document);
  if (!chosen)
    return chosen;
  if (observed->runs.empty() && !chosen->changesFile())
    return skipForLackOfRuns();
  if (chosen->changesFile())
    chosen = chosen->with([&](Proposal::Details &known) {
      known.generation->passesOnItsOutput = draft->quality != Quality::Fails;
      known.dependence =
          findDependence(chosen->after(), *observed, draft->quality);
    });
  if (observed->isExpanded)
    return withNumbersOfFile(*chosen, *observed);
  return chosen;
}

UnitSet unitsNeededBy(const UnitSet &units, const Document &draft) {
  UnitSet labelled;
  for (const testfile::Block &block : draft.blocks())
    if (block.checks.front().kind == filecheck::Kind::Label)
      labelled.insert(block.owner().unit);
  UnitSet needed;
  testfile::VariableIndex variables(draft);
  for (const testfile::Mention &use : variables.uses())
    if (use.definition != nullptr && units.contains(use.check->owner->unit))
      if (const UnitId &definer = use.definition->check->owner->unit;
          !definer.name.empty() && !labelled.contains(definer))
        needed.insert(definer);
  return needed;
}

Expected<RatedDraft> chooseDraft(const Observed &observed,
                                 const Drafter &drafter) {
  return chooseDraft(observed, drafter, nullptr);
}

bool leavesGaps(const Observed &observed, const Drafter &drafter,
                const Document &draft) {
  Generation generation{nullptr, observed.setup.occasion, drafter.runs(),
                        drafter.placedUnits()};
  return llvm::any_of(compareCoverage(observed.document, draft, generation,
                                      {.allowsOldGaps = true}),
                      std::mem_fn(&Diagnostic::isError));
}

} // namespace recheck::engine
