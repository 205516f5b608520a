#include "Adopt.h"

#include "KeptChecks.h"
#include "recheck/engine/Propose.h"
#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using engine::Observed;
using engine::Run;
using engine::Workpiece;
using testfile::Check;
using Traces = std::map<const lit::CheckCall *, OldTrace>;

StringRef textOf(const Check &check, const Observed &observed) {
  return StringRef(observed.document.lines()[check.index].text).trim();
}

/// Says which of the old checks fail.
Error reportFailures(const Traces &traces, const Observed &observed, bool force,
                     Diagnostics &notes) {
  std::map<unsigned, StringRef> failures;
  bool isIncomplete = false;
  for (const OldTrace &trace : llvm::make_second_range(traces)) {
    failures.insert(trace.failures.begin(), trace.failures.end());
    isIncomplete |= trace.isIncomplete;
  }
  Diagnostics violations;
  for (const Check &check : observed.document.checks()) {
    unsigned number = check.index + 1;
    if (check.kind == filecheck::Kind::Not && !force &&
        (failures.contains(number) || isIncomplete))
      violations.push_back(
          makeError(Code::CheckFails, number,
                    "this check {} violated, and adopting would expect what it "
                    "forbids: {}",
                    failures.contains(number) ? "is" : "may be",
                    textOf(check, observed))
              .withHint("if the output is right, --force adopts the test all "
                        "the same"));
    else if (failures.contains(number))
      notes.push_back(
          makeWarning(number, "this check fails: {}", textOf(check, observed)));
  }
  return toError(violations);
}

/// What opens the test's own comments: `@` for ARM, or `;` for MSP430.
StringRef markerOfRunLines(const Observed &observed, const Workpiece &piece) {
  if (piece.runs.empty())
    return "";
  StringRef line = observed.document.lines()[piece.runs.front().line - 1].text;
  return line.ltrim().take_while(llvm::isPunct);
}

/// Takes the checks that are being adopted out of `lines`, and gives them by
/// part.
Expected<std::map<std::string, std::vector<const Check *>>>
takeChecks(const Observed &observed, Workpiece &piece) {
  Expected<engine::Sections> sections =
      divide(piece.setup, piece.lines, piece.runs);
  if (!sections)
    return sections.takeError();
  ArrayRef<Check> all = observed.document.checks();
  std::map<std::string, std::vector<const Check *>> taken;
  llvm::DenseSet<unsigned> removed;
  StringRef ownMarker = markerOfRunLines(observed, piece);
  for (const engine::Section &section : *sections)
    for (auto [index, line] : llvm::enumerate(section.context.lines)) {
      // A bare comment only separated blocks of checks.
      if (removed.contains(line.number - 1) &&
          StringRef(line.text).trim() == section.context.checkComment)
        removed.insert(line.number);
      if (!line.owner || !section.prefixes.contains(line.owner->prefix) ||
          !section.optionSpans.at(index).enabled || line.inLiteral)
        continue;
      const Check &check =
          *std::ranges::lower_bound(all, line.number - 1, {}, &Check::index);
      StringRef whole = observed.document.lines()[check.index].text;
      StringRef code =
          whole.take_front(check.prefix.begin() - whole.begin()).rtrim();
      if (!check.standsAlone &&
          !code.consume_back(section.context.checkComment) &&
          (ownMarker.empty() || !code.consume_back(ownMarker)))
        continue;
      taken[section.part].push_back(&check);
      if (check.standsAlone || code.ltrim(" \t;#/").empty())
        removed.insert(line.number);
      else
        piece.lines[&line - piece.lines.data()] = {code.rtrim().str(),
                                                   line.number};
    }
  std::erase_if(piece.lines, [&](const Line &line) {
    return removed.contains(line.number);
  });
  return taken;
}

struct Adoption {
  Workpiece piece;
  std::vector<Fate> fates;
  bool draftFails = false;

  /// Lower is better.
  std::pair<bool, size_t> cost() const {
    return {draftFails, llvm::count_if(fates, [](const Fate &fate) {
              return fate.type == Fate::Type::Displaced;
            })};
  }
};

/// The scripts even out the indentation of IR, which would spoil a `switch`.
bool reindents(const testfile::Document &draft, const Observed &observed) {
  return llvm::any_of(draft.lines(), [&](const Line &line) {
    return !line.isAdded() &&
           indentOf(line.text) !=
               indentOf(
                   StringRef(observed.document.lines()[line.number - 1].text)
                       .rtrim());
  });
}

Expected<Adoption> adopt(const Observed &observed, Workpiece piece,
                         const Traces &traces) {
  auto taken = takeChecks(observed, piece);
  if (!taken)
    return taken.takeError();
  // The layouts will speak again, about the lines that they end up with.
  Diagnostics ignored;
  Expected<engine::Drafter> drafter =
      engine::Drafter::create(observed, piece, ignored);
  if (!drafter)
    return drafter.takeError();
  Expected<engine::RatedDraft> draft = chooseDraft(observed, *drafter);
  if (!draft)
    return draft.takeError();

  Adoption adoption{piece, {}, draft->quality == engine::Quality::Fails};
  adoption.piece.setup.options.keepIndentation |=
      piece.setup.quirks.script.checksGlobals &&
      reindents(draft->document, observed);
  Lines &lines = adoption.piece.lines;
  lines.clear();
  const Line *copied = piece.lines.data();
  for (const engine::Section &section : drafter->sections()) {
    Expected<std::vector<Fate>> fates = decideFates(
        (*taken)[section.part], section, draft->document, traces, observed);
    if (!fates)
      return fates.takeError();
    lines.insert(lines.end(), copied, section.context.lines.begin());
    llvm::append_range(lines, withKeptChecks(section.context.lines, *fates,
                                             observed.document,
                                             piece.setup.comment()));
    llvm::append_range(adoption.fates, *fates);
    copied = section.context.lines.end();
  }
  lines.insert(lines.end(), copied, ArrayRef(piece.lines).end());
  return adoption;
}

void reportFates(ArrayRef<Fate> fates, const Observed &observed,
                 Workpiece &piece) {
  for (const Fate &fate : fates) {
    unsigned number = fate.check->index + 1;
    piece.accountedFor.insert(number);
    bool isKept = fate.type == Fate::Type::Kept;
    if (fate.type == Fate::Type::Implied || (isKept && !fate.isWeakened))
      continue;
    Diagnostic loss = makeWarning(
        number, "{}: {}",
        isKept ? "kept, but no longer tied to the checks around it"
               : "removed, and not plainly covered by the new checks",
        textOf(*fate.check, observed));
    loss.code = Code::ChecksLost;
    piece.notes.push_back(std::move(loss));
  }
}

} // namespace

Error adoptChecks(const Observed &observed, Workpiece &piece, bool force) {
  Traces traces;
  for (const Run &run : piece.runs)
    if (Error error =
            traceOldChecks(run, observed).moveInto(traces[run.source]))
      return error;
  if (Error error = reportFailures(traces, observed, force, piece.notes))
    return error;

  Expected<Adoption> best = adopt(observed, piece, traces);
  if (!best)
    return best.takeError();
  // Functions that a pass creates, or that come in another order than in the
  // source, may fit only if all checks stand at the end.
  if (best->cost() != std::pair(false, size_t{0}) &&
      !piece.setup.options.includeGeneratedFunctions) {
    piece.setup.options.includeGeneratedFunctions = true;
    if (auto other = llvm::expectedToOptional(adopt(observed, piece, traces));
        other && other->cost() < best->cost())
      *best = std::move(*other);
  }
  piece = std::move(best->piece);
  reportFates(best->fates, observed, piece);
  return Error::success();
}

} // namespace recheck::edits
