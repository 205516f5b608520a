#include "recheck/engine/Proposal.h"

#include "recheck/engine/Draft.h"
#include "recheck/languages/Triple.h"
#include "recheck/support/Terminal.h"
#include "recheck/testfile/Ownership.h"
#include "recheck/testfile/Replacements.h"
#include "recheck/testfile/VariableIndex.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::engine {
namespace {

using testfile::Check;
using testfile::VariableIndex;
using testfile::VariableMention;
using Checks = std::vector<const Check *>;
using ChecksByUnit = llvm::MapVector<StringRef, Checks>;

ChecksByUnit checksSeen(const Document &document,
                        ArrayRef<std::string> prefixes, StringRef part) {
  ChecksByUnit checks;
  Checks outside;
  for (const Check *check : document.checksOf(prefixes)) {
    const CheckedUnitId &unit = check->owner->unit;
    if (check->hasContent() && (part.empty() || unit.part == part))
      (unit.name.empty() ? outside : checks[unit.name]).push_back(check);
  }
  if (!outside.empty())
    checks[""] = std::move(outside);
  return checks;
}

/// Puts the checks of globals last, sorted by pattern. They change places as
/// they move between prefixes, which is not to count as a change.
Checks withGlobalsSorted(Checks checks) {
  auto globals = std::ranges::stable_partition(checks, [](const Check *check) {
    return check->owner->role != LineOwner::Role::Globals;
  });
  std::ranges::sort(globals, {}, &Check::pattern);
  return checks;
}

/// Whether the new check demands all that the old one did. That also holds if a
/// plain check becomes a generated `-NEXT`.
bool asksForSame(const Check *before, const Check *after) {
  return before->pattern == after->pattern &&
         (before->suffix == after->suffix ||
          (before->suffix.empty() && !after->isHandWritten()));
}

/// Fails if a check that stays uses a variable that `before` defines above it
/// and `after` does not.
Error findOrphanedUse(const Document &before, const Document &after,
                      const FileCheckCallSummary &run) {
  VariableIndex olds(before.checksOf(run.prefixes));
  VariableIndex news(after.checksOf(run.prefixes));
  llvm::StringSet<> neverDefined;
  for (const VariableMention &use : olds.uses())
    if (use.definition == nullptr)
      neverDefined.insert(use.name);
  for (const VariableMention &use : news.uses())
    if (const Line &line = after.lines()[use.check->index];
        use.definition == nullptr && !line.isAdded() &&
        !neverDefined.contains(use.name))
      return makeError(ErrorCode::CheckFails, line.number,
                       "these checks use the variable '{}', which the updated "
                       "ones no longer define",
                       use.name)
          .withHint("update the whole test");
  return Error::success();
}

/// Warns if a new check captures metadata or attributes, as in
/// `!range [[RNG1:![0-9]+]]`, and the check of that metadata's definition is
/// only in the full update, `whole`, and not in the partial one, `narrowed`.
std::optional<Diagnostic> findUncheckedGlobal(const VariableIndex &whole,
                                              const Document &narrowed) {
  llvm::StringSet<> kept;
  for (const Check &check : narrowed.checks())
    if (check.owner->role == LineOwner::Role::Globals)
      kept.insert(check.pattern);
  llvm::StringMap<const Check *> missing;
  for (const VariableMention &use : whole.uses())
    if (use.check->owner->role == LineOwner::Role::Globals &&
        !kept.contains(use.check->pattern))
      missing.try_emplace(use.name, use.check);
  VariableIndex index(narrowed);
  for (const VariableMention &capture : index.definitions())
    if (missing.contains(capture.name) &&
        capture.check->owner->role == LineOwner::Role::Unit &&
        narrowed.lines()[capture.check->index].isAdded())
      return makeWarning(narrowed.placeOf(capture.check->index),
                         "nothing checks what [[{}]] stands for, since the "
                         "checks of globals stay as they are",
                         capture.name)
          .withHint("a plain update adds: {}", missing[capture.name]->pattern);
  return std::nullopt;
}

/// Whether the replacement gives a RUN line other prefixes, or removes a
/// continuation line that held only prefixes.
bool editsRunLine(const testfile::LineReplacement &replacement) {
  const auto &[unit, removed, added] = replacement;
  return !unit && !removed.empty() &&
         StringRef(removed.front().text).contains("RUN:") &&
         (added.empty() || StringRef(added.front().text).trim() !=
                               StringRef(removed.front().text).trim());
}

/// Adds to `notes` the messages about hand-written checks that `next` edits,
/// where `next` is a change made on top of `first`. `warnings` already have the
/// line numbers of the file on disk.
void addLaterNotes(ArrayRef<Diagnostic> warnings, const Proposal &first,
                   const Proposal &next, Diagnostics &notes) {
  for (const Diagnostic &warning : warnings)
    if (llvm::none_of(notes, [&](const Diagnostic &known) {
          return known.place.line == warning.place.line;
        }))
      notes.push_back(warning);
  // In a regenerated test, edited lines are not shown one by one. So add a note
  // for each hand-written check that was edited.
  if (first.generation())
    for (const LineEdit &edit : next.lineEdits())
      if (!edit.after.empty())
        notes.push_back(
            makeNote(first.after().placeOf(std::max(edit.line, 1U) - 1),
                     "a hand-written check is now: {}",
                     printable(StringRef(edit.after).trim())));
}

} // namespace

FileCheckCallSummary summarize(const lit::CheckCall &call,
                               ArrayRef<Line> lines) {
  return {.line = call.directive.line,
          .command = lit::describe(call.producers),
          .target = languages::targetOf(call, lines),
          .part = call.checkedPart().str(),
          .oldPrefixes = call.check.prefixes,
          .prefixes = call.check.prefixes};
}

void OriginOfGeneratedChecks::narrowTo(
    function_ref<bool(const CheckedUnitId &)> isChosen) {
  llvm::copy_if(placed, std::inserter(leftOut, leftOut.end()),
                std::not_fn(isChosen));
  std::erase_if(placed, std::not_fn(isChosen));
}

bool BaselineComparison::changesChecks() const {
  return own && (!other || own->text() != other->text());
}

Proposal::Proposal(testfile::TestFile file, Document before, Document after,
                   Details details)
    : original(std::move(file)), old(std::move(before)),
      edited(std::move(after)), bytes(original.join(edited.lines())),
      known(std::move(details)) {}

Proposal::Proposal(const Model &model, Lines after, Details details)
    : Proposal(model.file, model.document, model.readVersion(std::move(after)),
               std::move(details)) {}

Proposal::Proposal(const Model &model, Lines after)
    : Proposal(model, std::move(after), {}) {}

Proposal Proposal::unchanged(const testfile::TestFile &file) {
  Document document(file.lines());
  Proposal proposal(file, document, document, {});
  // Keep the file's exact bytes. Joining its lines again would add a line feed
  // at the end if the file has none.
  proposal.bytes = file.bytes();
  return proposal;
}

Proposal Proposal::with(function_ref<void(Details &)> change) const {
  Proposal result = *this;
  change(result.known);
  return result;
}

std::vector<OldAndNewChecksOfFunction> Proposal::changes() const {
  std::vector<OldAndNewChecksOfFunction> list;
  FunctionNamesInReports names(*this);
  for (const FileCheckCallSummary &run : known.runs) {
    ChecksByUnit olds = checksSeen(old, run.oldPrefixes, run.part);
    ChecksByUnit news = checksSeen(edited, run.prefixes, run.part);
    for (StringRef unit : llvm::make_first_range(olds))
      news[unit];
    for (auto &[unit, checks] : news)
      if (Checks &was = olds[unit];
          !std::ranges::equal(was, checks, asksForSame) &&
          !std::ranges::equal(withGlobalsSorted(was), withGlobalsSorted(checks),
                              asksForSame))
        list.push_back(
            {&run, names.of((was.empty() ? checks : was).front()->owner->unit),
             std::move(was), std::move(checks)});
  }
  return list;
}

std::vector<LineEdit> Proposal::lineEdits() const {
  std::vector<LineEdit> edits;
  ArrayRef<Line> rest = old.lines();
  auto removeBefore = [&](size_t number) {
    for (; !rest.empty() && rest.front().number < number; rest.consume_front())
      edits.push_back({rest.front().number, rest.front().text, ""});
  };
  for (auto [index, line] : llvm::enumerate(edited.lines())) {
    if (line.isAdded()) {
      edits.push_back({edited.placeOf(index), "", line.text});
      continue;
    }
    removeBefore(line.number);
    if (const Line &was = rest.consume_front(); was.text != line.text)
      edits.push_back({line.number, was.text, line.text});
  }
  removeBefore(SIZE_MAX);
  return edits;
}

Expected<Proposal>
Proposal::narrowedTo(function_ref<bool(const CheckedUnitId &)> isChosen) const {
  assert(
      llvm::all_of(
          known.runs,
          [](const FileCheckCallSummary &run) {
            return ArrayRef(run.prefixes).take_front(run.oldPrefixes.size()) ==
                   ArrayRef(run.oldPrefixes);
          }) &&
      "the units that stay keep their prefixes");
  Lines lines = applyReplacementsAroundGlobals(
      old, edited, [&](const testfile::LineReplacement &each) {
        return each.unit ? isChosen(*each.unit) : editsRunLine(each);
      });
  VariableIndex whole(edited);
  for (const FileCheckCallSummary &run : known.runs)
    defineAtFirstUse(
        lines, run.prefixes, whole, [&](const VariableMention &use) {
          return use.definition == nullptr && lines[use.check->index].isAdded();
        });
  Proposal narrowed = withResult(std::move(lines));
  if (known.generation)
    narrowed.known.generation->narrowTo(isChosen);
  for (const FileCheckCallSummary &run : known.runs)
    if (Error error = findOrphanedUse(old, narrowed.edited, run))
      return error;
  if (std::optional<Diagnostic> warning =
          findUncheckedGlobal(whole, narrowed.edited))
    narrowed.known.notes.push_back(std::move(*warning));
  return narrowed;
}

Proposal Proposal::withResult(Lines lines) const {
  if (known.generation)
    renewHeaderAndFooter(lines, edited, *known.generation);
  Proposal result = *this;
  result.edited = Document(std::move(lines));
  result.bytes = original.join(result.edited.lines());
  return result;
}

Proposal Proposal::startingFrom(testfile::TestFile file, Document before,
                                ArrayRef<unsigned> origins) const {
  auto originOf = [&](unsigned number) {
    return number == 0 || number > origins.size() ? 0 : origins[number - 1];
  };
  Lines lines = edited.lines();
  for (Line &line : lines)
    line.number = originOf(line.number);

  Proposal result = *this;
  result.original = std::move(file);
  result.old = std::move(before);
  result.edited = Document(std::move(lines));
  result.known.accountedFor.clear();
  result.known.accountedFor.insert_range(
      llvm::map_range(known.accountedFor, originOf));
  for (FileCheckCallSummary &run : result.known.runs)
    run.line = originOf(run.line);
  if (result.known.generation)
    for (GeneratedRunLine &run : result.known.generation->runs)
      run.line = originOf(run.line);
  for (Diagnostic &note : result.known.notes)
    if (note.file.empty() && note.place.line != 0)
      note.place = originOf(note.place.line) != 0 ? originOf(note.place.line)
                                                  : wholeFile;
  return result;
}

Proposal Proposal::followedBy(const Proposal &next) const {
  assert(next.file().bytes() == bytes && "the next change starts from ours");
  if (!next.changesFile() && !(generation() && next.generation()))
    return with([&](Details &details) { details.basis = next.known.basis; });
  std::vector<unsigned> origins;
  for (const Line &line : edited.lines())
    origins.push_back(line.number);
  Proposal result = next.startingFrom(original, old, origins);

  // Take the test's old prefixes, and whether it was new or had a header, from
  // the first of the two proposals. The second has only seen the updated text.
  Details &details = result.known;
  Diagnostics laterNotes = std::exchange(details.notes, known.notes);
  details.runs = known.runs;
  details.baseline = known.baseline;
  details.accountedFor.insert_range(known.accountedFor);
  details.editsHandWritten |= known.editsHandWritten;
  if (!details.generation) {
    details.generation = known.generation;
    addLaterNotes(laterNotes, *this, next, details.notes);
  } else if (known.generation) {
    details.generation->mode = known.generation->mode;
    for (GeneratedRunLine &run : details.generation->runs)
      for (const GeneratedRunLine &first : known.generation->runs)
        if (first.line == run.line && first.prefixes == run.prefixes)
          run.oldPrefixes = first.oldPrefixes;
  }
  return result;
}

FunctionNamesInReports::FunctionNamesInReports(const Proposal &proposal) {
  llvm::StringMap<StringRef> parts;
  for (const Document *document : {&proposal.before(), &proposal.after()})
    for (const testfile::CheckBlock &block : document->blocks())
      if (const auto &[part, name] = block.owner().unit;
          !name.empty() && parts.try_emplace(name, part).first->second != part)
        inSeveralParts.insert(name);
}

std::string FunctionNamesInReports::of(const CheckedUnitId &unit) const {
  return testfile::qualifiedName(
      unit.name, inSeveralParts.contains(unit.name) ? unit.part : "");
}

Error locateInFile(Error error, size_t lineCount,
                   function_ref<DiagnosticPlace(size_t)> placeOf) {
  Diagnostics diagnostics = toDiagnostics(std::move(error));
  for (Diagnostic &diagnostic : diagnostics)
    if (unsigned line = diagnostic.place.line;
        diagnostic.file.empty() && line != 0 && line <= lineCount)
      diagnostic.place = placeOf(line - 1);
  return toError(diagnostics);
}

Error locateInFile(Error error, const Proposal &proposal) {
  return locateInFile(
      std::move(error), proposal.after().lines().size(),
      [&](size_t index) { return proposal.after().placeOf(index); });
}

} // namespace recheck::engine
