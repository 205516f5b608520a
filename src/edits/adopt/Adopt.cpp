#include "Adopt.h"

#include "KeptChecks.h"
#include "recheck/engine/Propose.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::edits {
namespace {

using engine::InputForGeneratingChecks;
using engine::TestWithOutputs;
using testfile::Check;

/// Adds to `removed` the blank lines that would be doubled or left at the end
/// once the checks beside them are gone.
void removeSpareBlanks(ArrayRef<Line> lines,
                       llvm::DenseSet<unsigned> &removed) {
  const Line *blank = nullptr;
  bool isGap = false;
  for (const Line &line : lines) {
    if (removed.contains(line.number)) {
      isGap = true;
      continue;
    }
    bool isBlank = StringRef(line.text).trim().empty();
    if (isBlank && isGap && blank != nullptr)
      removed.insert(line.number);
    else
      blank = isBlank ? &line : nullptr;
    isGap = false;
  }
  if (isGap && blank != nullptr)
    removed.insert(blank->number);
}

/// Takes the checks that are being adopted out of `piece.lines`, and returns
/// them by `split-file` part.
Expected<std::map<std::string, std::vector<const Check *>>>
takeChecks(const TestWithOutputs &observed, InputForGeneratingChecks &piece) {
  Expected<engine::TestSections> sections =
      divide(piece.setup, piece.lines, piece.runs);
  if (!sections)
    return sections.takeError();
  ArrayRef<Check> all = observed.document.checks();
  std::map<std::string, std::vector<const Check *>> taken;
  llvm::DenseSet<unsigned> removed;
  for (const engine::TestSection &section : *sections)
    for (auto [index, line] : llvm::enumerate(section.context.lines)) {
      // A bare `;` below a removed check only separated two blocks of checks,
      // so it goes too.
      if (removed.contains(line.number - 1) &&
          StringRef(line.text).trim() == section.context.checkComment)
        removed.insert(line.number);
      if (!line.owner || !section.prefixes.contains(line.owner->prefix) ||
          !section.optionSpans.at(index).enabled || line.inLiteral)
        continue;
      const Check &check =
          *std::ranges::lower_bound(all, line.number - 1, {}, &Check::index);
      std::optional<StringRef> code = codeBeside(check, observed);
      if (!code)
        continue;
      taken[section.part].push_back(&check);
      if (code->empty())
        removed.insert(line.number);
      else
        piece.lines[&line - piece.lines.data()] = {code->str(), line.number};
    }
  if (piece.setup.testKind->isOwn())
    removeSpareBlanks(piece.lines, removed);
  std::erase_if(piece.lines, [&](const Line &line) {
    return removed.contains(line.number);
  });
  return taken;
}

struct AttemptToAdoptChecks {
  InputForGeneratingChecks piece;
  std::vector<FateOfOldCheck> dispositions;
  bool draftFails = false;

  /// How bad this attempt at `--adopt` is: whether its generated checks fail,
  /// and how many hand-written checks that should stay have no valid place
  /// left.
  std::pair<bool, size_t> cost() const {
    return {draftFails,
            llvm::count_if(dispositions, [](const FateOfOldCheck &disposition) {
              return disposition.type == FateOfOldCheck::Type::Displaced;
            })};
  }
};

/// Whether `draft` changes the indentation of a source line. LLVM's scripts
/// even out the indentation of IR, which would spoil a `switch`.
bool reindents(const testfile::Document &draft,
               const TestWithOutputs &observed) {
  return llvm::any_of(draft.lines(), [&](const Line &line) {
    return !line.isAdded() &&
           indentOf(line.text) !=
               indentOf(
                   StringRef(observed.document.lines()[line.number - 1].text)
                       .rtrim());
  });
}

Expected<AttemptToAdoptChecks> adopt(const TestWithOutputs &observed,
                                     InputForGeneratingChecks piece,
                                     const OldMatchesByCall &traces) {
  auto taken = takeChecks(observed, piece);
  if (!taken)
    return taken.takeError();
  // Ignore the notes from this trial generation of checks. `propose` generates
  // the checks again later, and reports the same notes then.
  Diagnostics ignored;
  Expected<engine::RegeneratedTestDrafter> drafter =
      engine::RegeneratedTestDrafter::create(observed, piece, ignored);
  if (!drafter)
    return drafter.takeError();
  Expected<engine::RatedRegeneratedTest> draft =
      chooseDraft(observed, *drafter);
  if (!draft)
    return draft.takeError();

  AttemptToAdoptChecks adoption{
      piece, {}, draft->quality == engine::GeneratedChecksQuality::Fails};
  adoption.piece.setup.options.keepIndentation |=
      piece.setup.quirks.script.checksGlobals &&
      reindents(draft->document, observed);
  Lines &lines = adoption.piece.lines;
  lines.clear();
  const Line *copied = piece.lines.data();
  for (const engine::TestSection &section : drafter->sections()) {
    Expected<std::vector<FateOfOldCheck>> dispositions = decideDispositions(
        (*taken)[section.part], section, draft->document, traces, observed);
    if (!dispositions)
      return dispositions.takeError();
    lines.insert(lines.end(), copied, section.context.lines.begin());
    llvm::append_range(lines, withKeptChecks(section.context.lines,
                                             *dispositions, observed.document,
                                             piece.setup.comment()));
    llvm::append_range(adoption.dispositions, *dispositions);
    copied = section.context.lines.end();
  }
  lines.insert(lines.end(), copied, ArrayRef(piece.lines).end());
  return adoption;
}

void reportDispositions(ArrayRef<FateOfOldCheck> dispositions,
                        const TestWithOutputs &observed,
                        InputForGeneratingChecks &piece) {
  for (const FateOfOldCheck &disposition : dispositions) {
    unsigned number = disposition.check->index + 1;
    piece.accountedFor.insert(number);
    bool isKept = disposition.type == FateOfOldCheck::Type::Kept;
    if (disposition.type != FateOfOldCheck::Type::Implied &&
        (!isKept || disposition.isWeakened))
      piece.notes.push_back(lossOf(*disposition.check, isKept, observed));
  }
}

/// Adds a note about the comments that stood between two adopted checks with no
/// code around them. Such a comment was about the checks, which have moved.
void noteStrandedProse(ArrayRef<FateOfOldCheck> dispositions,
                       const TestWithOutputs &observed,
                       InputForGeneratingChecks &piece) {
  if (dispositions.empty())
    return;
  std::vector<unsigned> stranded;
  for (auto [above, below] :
       llvm::zip(dispositions, llvm::drop_begin(dispositions))) {
    ArrayRef<Line> between = observed.document.lines().slice(
        above.check->index + 1, below.check->index - above.check->index - 1);
    auto isProse = [](const Line &line) {
      return llvm::any_of(line.text, isAlpha);
    };
    bool hasCode = llvm::any_of(between, [&](const Line &line) {
      StringRef text = StringRef(line.text).trim();
      return !text.empty() && !text.starts_with(piece.setup.checkComment());
    });
    if (const Line *prose = llvm::find_if(between, isProse);
        prose != between.end() && !hasCode &&
        below.type != FateOfOldCheck::Type::Kept &&
        !above.check->owner->unit.name.empty() &&
        above.check->owner->unit == below.check->owner->unit)
      stranded.push_back(prose->number);
  }
  if (!stranded.empty())
    piece.notes.push_back(
        makeNote(stranded.front(), "{} stood among checks that have moved",
                 countOf(stranded.size(), "comment"))
            .withHint(
                "they stay where they were; see if they still make sense"));
}

} // namespace

Error adoptChecks(const TestWithOutputs &observed,
                  InputForGeneratingChecks &piece, bool force) {
  OldMatchesByCall traces;
  if (Error error = traceAll(piece.runs, observed).moveInto(traces))
    return error;
  if (Error error = reportFailures(
          llvm::to_vector(llvm::make_pointer_range(observed.document.checks())),
          traces, observed, force, piece.notes))
    return error;

  Expected<AttemptToAdoptChecks> best = adopt(observed, piece, traces);
  if (!best)
    return best.takeError();
  // If the checks fail or displace old ones, also try
  // `--include-generated-funcs`, which puts all checks at the end. Functions
  // that a pass creates, or that come in another order than in the source, may
  // fit only there.
  if (best->cost() != std::pair(false, size_t{0}) &&
      !piece.setup.options.includeGeneratedFunctions) {
    piece.setup.options.includeGeneratedFunctions = true;
    if (auto other = llvm::expectedToOptional(adopt(observed, piece, traces));
        other && other->cost() < best->cost())
      *best = std::move(*other);
  }
  if (auto disposition = llvm::find_if(
          best->dispositions, std::mem_fn(&FateOfOldCheck::losesReach));
      disposition != best->dispositions.end() && !force)
    return makeError(ErrorCode::ChecksLost, disposition->check->index + 1,
                     "this -NOT guards the output beyond a function, but would "
                     "stop at the first generated check")
        .withHint(
            "give FileCheck --implicit-check-not={} in its place; --force "
            "adopts the test as it is",
            quoteForShell(disposition->check->pattern));
  piece = std::move(best->piece);
  reportDispositions(best->dispositions, observed, piece);
  noteStrandedProse(best->dispositions, observed, piece);
  return Error::success();
}

} // namespace recheck::edits
