#include "recheck/engine/Propose.h"

#include "Coverage.h"
#include "Variation.h"
#include "Verify.h"
#include "recheck/languages/Triple.h"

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

/// The output of `run` if the test were `document`, as far as we can foresee
/// it.
std::shared_ptr<const std::string>
inputFor(const Run &run, const Document &document, const Observed &observed) {
  if (auto moved = run.format->renumber(
          run.actualOutput->text, observed.execution->runner().sourcePath(),
          document.lines()))
    return std::make_shared<const std::string>(std::move(*moved));
  return {observed.execution, &run.actualOutput->text};
}

/// Every call that has run, with the prefixes that `runs` give it.
std::vector<Verification> verificationsOf(const Document &document,
                                          ArrayRef<Run> runs,
                                          const Observed &observed) {
  std::vector<Verification> verifications;
  std::set<const lit::CheckCall *> seen;
  for (const Run &run : runs) {
    filecheck::Call call = run.source->check;
    call.defaultPrefix &= call.prefixes == run.prefixes;
    call.prefixes = run.prefixes;
    verifications.push_back(
        {run.source, std::move(call), inputFor(run, document, observed)});
    seen.insert(run.source);
  }
  for (auto [call, output] : observed.execution->outputs())
    if (output->failure.empty() && seen.insert(call).second)
      verifications.push_back(
          {call, call->check, {observed.execution, &output->text}});
  return verifications;
}

Expected<bool> passesAsItIs(const Observed &observed) {
  std::vector<Verification> all =
      verificationsOf(observed.document, observed.runs, observed);
  for (const Verification &each : all)
    if (!findUnusedPrefix(observed.document, each.call).empty())
      return false;
  auto mismatches = verify(observed.document, all, observed.bench);
  if (!mismatches)
    return mismatches.takeError();
  return mismatches->empty();
}

/// `shape` turns a draft into the document to judge. With `trustsOldText`, one
/// that equals the file is taken unseen.
Expected<RatedDraft>
chooseDraft(const Observed &observed, const Drafter &drafter,
            bool trustsOldText,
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
    if (!trustsOldText || !isSame(observed.document)) {
      std::vector<Verification> all = verificationsOf(*shaped, runs, observed);
      auto mismatches = verify(*shaped, all, observed.bench);
      if (!mismatches)
        return mismatches.takeError();
      if (llvm::any_of(*mismatches, std::mem_fn(&Mismatch::isNew))) {
        first = failed.empty() ? *draft : first;
        failed.push_back(std::move(*shaped));
        continue;
      }
    }
    return RatedDraft{std::move(*draft),
                      failed.empty() ? Quality::Plain : Quality::NeedsRepairs};
  }
  return RatedDraft{first, Quality::Fails};
}

void warnAboutIgnoredNames(const Run &run, llvm::StringSet<> &reported,
                           Diagnostics &diagnostics) {
  constexpr StringLiteral complaint = "' is not a recognized ";
  for (StringRef said :
       {StringRef(run.output->errors), StringRef(run.output->text)})
    for (size_t at = said.find(complaint); at != StringRef::npos;
         at = said.find(complaint, at + 1)) {
      StringRef name = said.take_front(at).rsplit('\'').second;
      StringRef what = said.drop_front(at + complaint.size()).split(' ').first;
      if (reported.insert(name).second)
        diagnostics.push_back(
            makeWarning(run.line, "'{}' ignored the unknown {} '{}'",
                        run.compiler->name(), what, name)
                .withHint("the checks describe code generated without it"));
    }
}

/// Says what would pass FileCheck and yet deserves a look.
Error warnAboutOutput(const Drafter &drafter, Diagnostics &notes) {
  llvm::StringSet<> reported;
  for (const Section &section : drafter.sections())
    for (const std::vector<const Run *> &runs : section.runsByFormat()) {
      for (const Run *run : runs)
        warnAboutIgnoredNames(*run, reported, notes);
      if (Error error =
              runs.front()->format->addWarnings(runs, section.context, notes))
        return error;
    }
  return Error::success();
}

Proposal makeProposal(const std::shared_ptr<const Observed> &observed,
                      const Drafter &drafter, Document after) {
  Proposal proposal(observed->file, observed->document, std::move(after));
  proposal.generation = {observed, observed->setup.occasion, drafter.runs(),
                         drafter.placedUnits()};
  for (const Run &run : proposal.generation->runs) {
    ArrayRef<Line> lines =
        linesOfPart(observed->source, run.part, observed->runs);
    proposal.runs.push_back({run.line, describe(run.source->producers),
                             languages::targetOf(*run.source, lines), run.part,
                             run.oldPrefixes, run.prefixes,
                             run.format->traits.instructions});
  }
  return proposal;
}

/// Says whether the new text needs another round, and hands on the outputs that
/// still hold for it.
void addEvidence(const Observed &observed, Quality quality,
                 Proposal &proposal) {
  const Setup &setup = observed.setup;
  std::vector<languages::Compilation> compilations;
  for (const Run &run : observed.runs)
    compilations.push_back({run.source, run.actualOutput->text});
  bool outputMayChange = setup.language().changesOutput(
      setup.path, observed.source, proposal.after().lines(), compilations);
  // Names that a repair gave are kept, and may make the repair needless.
  bool namesMayChange = quality == Quality::NeedsRepairs &&
                        setup.profile->format.traits.keepsOldNames &&
                        !setup.quirks.script.forgetsOldNames;
  if (proposal.changesFile() && (outputMayChange || namesMayChange))
    proposal.rerun = Proposal::Rerun::OwnEffects;
  else if (proposal.changesFile() && mayDependOnFile(proposal, observed))
    proposal.rerun = Proposal::Rerun::Location;
  if (proposal.changesFile() && outputMayChange)
    return;
  for (const Run &run : observed.runs)
    proposal.evidence[commandsOf(*run.source, observed.execution->plan())] =
        inputFor(run, proposal.after(), observed);
  if (observed.execution->outputs().size() > observed.runs.size())
    proposal.addEvidence(observed.execution, observed.bench.catalog);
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

void noteIdleHeader(const Observed &observed, Proposal &proposal) {
  if (!observed.runs.empty() || !observed.setup.quirks.script.dropsIdleHeader)
    return;
  proposal.mustPass = true;
  proposal.notes.push_back(
      makeNote(1, "no RUN line uses {}, so the header does not belong here",
               observed.setup.profile->tool));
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
  if (policy.choose) {
    if (Error error =
            policy.choose(*observed, drafter->placedUnits()).moveInto(units))
      return error;
    if (units.empty())
      return Proposal::unchanged(observed->file);
  }

  if (policy.onlyFailing && testfile::findHeader(observed->file.bytes())) {
    Expected<bool> passes = passesAsItIs(*observed);
    if (!passes)
      return passes.takeError();
    if (*passes)
      return Proposal::unchanged(observed->file);
  }
  if (Error error = warnAboutOutput(*drafter, piece.notes))
    return error;

  auto proposalFor = [&](Document draft) -> Expected<Proposal> {
    Proposal whole = makeProposal(observed, *drafter, std::move(draft));
    whole.notes = piece.notes;
    whole.accountedFor = piece.accountedFor;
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
  Expected<RatedDraft> draft = chooseDraft(
      *observed, *drafter, /*trustsOldText=*/!policy.onlyFailing, shape);
  if (!draft)
    return draft.takeError();
  Expected<Proposal> chosen = proposalFor(draft->document);
  if (!chosen)
    return chosen;

  Proposal &proposal = *chosen;
  if (observed->runs.empty() && !proposal.changesFile())
    return skipForLackOfRuns();
  noteIdleHeader(*observed, proposal);
  if (proposal.changesFile() || !observed->isOnDisk)
    addEvidence(*observed, draft->quality, proposal);
  if (observed->isExpanded)
    return withNumbersOfFile(proposal, *observed);
  return chosen;
}

UnitSet unitsNeededBy(const UnitSet &units, const Document &draft) {
  llvm::StringMap<const UnitId *> definers;
  UnitSet labelled;
  UnitSet needed;
  for (const testfile::Block &block : draft.blocks()) {
    const UnitId &unit = block.owner().unit;
    if (block.checks.front().kind == filecheck::Kind::Label)
      labelled.insert(unit);
    filecheck::Variables variables = block.variables();
    for (StringRef variable : variables.defined)
      definers[variable] = &unit;
    if (!units.contains(unit))
      continue;
    for (StringRef variable : variables.used)
      if (const UnitId *definer = definers.lookup(variable);
          definer != nullptr && !definer->name.empty() &&
          !labelled.contains(*definer))
        needed.insert(*definer);
  }
  return needed;
}

Expected<RatedDraft> chooseDraft(const Observed &observed,
                                 const Drafter &drafter) {
  return chooseDraft(observed, drafter, /*trustsOldText=*/false, nullptr);
}

bool leavesGaps(const Observed &observed, const Drafter &drafter,
                const Document &draft) {
  Generation generation{nullptr, observed.setup.occasion, drafter.runs(),
                        drafter.placedUnits()};
  return llvm::any_of(compareCoverage(observed.document, draft, generation),
                      std::mem_fn(&Diagnostic::isError));
}

} // namespace recheck::engine
