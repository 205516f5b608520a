#include "FateOfOldCheck.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/SetOperations.h"

namespace recheck::edits {
namespace {

using engine::GeneratedRunLine;
using filecheck::DirectiveKind;
using testfile::Check;
using Type = FateOfOldCheck::Type;

/// Used in place of the line number of a function's definition, if the source
/// has no separate place for that function's checks.
constexpr unsigned noPlace = 0;
/// The most copies that are made of a kept `-NOT`. With more,
/// `--implicit-check-not` says the same more clearly.
constexpr size_t mostCopiesOfNot = 3;

/// The range of line numbers above which a kept hand-written check may be put.
struct AllowedPlacesForKeptCheck {
  unsigned first = 0;
  unsigned last = endOfSection;
};

/// Decides whether `--adopt` keeps each old check of a section, and where.
class OldCheckFateDecider {
public:
  OldCheckFateDecider(const engine::TestSection &section,
                      const testfile::Document &draft,
                      const engine::TestWithOutputs &observed)
      : section(section), lines(observed.document.lines()),
        nextSource(draft.lines().size() + 1, endOfSection) {
    for (size_t index = draft.lines().size(); index-- > 0;)
      nextSource[index] = draft.lines()[index].isAdded()
                              ? nextSource[index + 1]
                              : draft.lines()[index].number;
    llvm::StringMap<PrefixSet> generated;
    for (const testfile::CheckBlock &block : draft.blocks())
      generated[block.owner().unit.name].insert(block.owner().prefix);
    llvm::StringSet<> unserved;
    for (const GeneratedRunLine &run : section.runs)
      for (const merge::OutputUnit &unit : run.units)
        if (auto found = generated.find(unit.name);
            found == generated.end() ||
            llvm::none_of(run.prefixes, [&](StringRef prefix) {
              return found->second.contains(prefix);
            }))
          unserved.insert(unit.name);

    FunctionLines conflicting;
    for (const auto &piece : section.outline) {
      const auto *slot = std::get_if<languages::CheckSlot>(&piece);
      if (slot == nullptr || slot->line == 0)
        continue;
      if (generated.contains(slot->name))
        definitions.try_emplace(slot->name, slot->line);
      if (unserved.contains(slot->name))
        conflicting.try_emplace(slot->name, slot->line);
    }
    inFunction = linesOf(definitions, lines);
    inConflict = linesOf(conflicting, lines);
  }

  void addReader(const GeneratedRunLine &run, const OldCheckMatches &old,
                 std::vector<NewCheckMatch> fresh) {
    for (const std::string &prefix : run.prefixes)
      readersOf[prefix].push_back(readers.size());
    readers.push_back({&old, std::move(fresh), run.format,
                       splitLines(run.actualOutput->text)});
  }

  FateOfOldCheck decide(const Check &check) {
    // Remove an old check in a function on which the RUN lines disagree. If it
    // stayed, the search for lost checks would not notice that the function
    // gets no new ones.
    if (inConflict[check.index])
      return {&check, Type::Dropped};
    if (check.kind == DirectiveKind::Not)
      return decideNot(check);
    unsigned number = check.index + 1;
    size_t covered = 0;
    bool implied = true;
    AllowedPlacesForKeptCheck room;
    ArrayRef<size_t> indices = readersOf.at(check.prefix);
    for (RunLineMatches &reader :
         llvm::map_range(indices, [&](size_t index) -> RunLineMatches & {
           return readers[index];
         })) {
      auto hit = reader.old->hits.find(number);
      // A failing check outside functions is kept, for its author to fix.
      if (hit == reader.old->hits.end())
        return {&check,
                inFunction[check.index] || !holdsFunctions() ? Type::Dropped
                                                             : Type::Kept,
                number};
      reader.lastLine = hit->second.last;
      std::string patterns = patternsAt(reader, hit->second);
      covered += patterns.empty() ? 0 : 1;
      implied &= patterns.empty() ? isFrame(reader, hit->second)
                                  : spellOut(patterns, check);
      narrow(room, reader, hit->second, check.kind != DirectiveKind::Dag);
    }
    // Remove the old check silently if the new checks say all that it says, or
    // if it has only punctuation, such as the brace that closes a function.
    if (implied ||
        (covered == 0 && llvm::none_of(check.pattern, llvm::isAlnum)))
      return {&check, Type::Implied};
    if (covered != 0 || !holdsFunctions())
      return {&check, Type::Dropped};
    if (room.first > room.last)
      return {&check, Type::Displaced};
    unsigned place = std::clamp(number, room.first, room.last);
    if (place > number)
      place = std::min(placeBelowFunction(place), room.last);
    for (size_t index : indices)
      readers[index].lastPlace = place;
    return {&check, Type::Kept, place};
  }

private:
  struct RunLineMatches {
    const OldCheckMatches *old;
    std::vector<NewCheckMatch> fresh;
    const formats::OutputFormat *format;
    std::vector<StringRef> output;
    /// `lastLine` is the line of output that this RUN line's previous old check
    /// matched. `lastPlace` is the line of the test above which its previous
    /// kept check goes.
    unsigned lastLine = 0;
    unsigned lastPlace = 0;
  };

  bool holdsFunctions() const {
    return section.setup.language().holds ==
           languages::OutputSplitGranularity::Function;
  }

  /// Moves `place` below the closing brace of the function that it is in. A
  /// check that has to move down should not land inside a function.
  unsigned placeBelowFunction(unsigned place) const {
    for (size_t index = place - 1; index > 0 && index < lines.size(); ++index)
      if (!inFunction[index - 1] || !inFunction[index])
        return inFunction[index - 1] &&
                       StringRef(lines[index].text).ltrim().starts_with("}")
                   ? index + 2
                   : place;
    return place;
  }

  static bool isFrame(const RunLineMatches &reader,
                      const filecheck::MatchedLines &hit) {
    return hit.first == hit.last && hit.first - 1 < reader.output.size() &&
           reader.format->isFrame(reader.output[hit.first - 1]);
  }

  static const NewCheckMatch *firstFrom(const RunLineMatches &reader,
                                        unsigned line) {
    return llvm::partition_point(
        ArrayRef(reader.fresh),
        [&](const NewCheckMatch &hit) { return hit.line < line; });
  }

  /// The patterns of the new checks that match the same lines of output as
  /// `hit`.
  static std::string patternsAt(const RunLineMatches &reader,
                                const filecheck::MatchedLines &hit) {
    std::string patterns;
    for (const NewCheckMatch *next = firstFrom(reader, hit.first);
         next != ArrayRef(reader.fresh).end() && next->line <= hit.last; ++next)
      patterns += next->check->pattern.str() + "\n";
    return patterns;
  }

  /// Narrows where a kept check may stand: below the new checks that match
  /// earlier output, and above the function whose checks match later output.
  void narrow(AllowedPlacesForKeptCheck &room, const RunLineMatches &reader,
              const filecheck::MatchedLines &hit, bool isOrdered) const {
    ArrayRef<NewCheckMatch> fresh = reader.fresh;
    const NewCheckMatch *next = firstFrom(reader, hit.first);
    if (isOrdered)
      room.first = std::max(room.first, reader.lastPlace);
    if (next != fresh.begin()) {
      unsigned below = nextSource[std::prev(next)->check->index];
      // A kept check right above the source line `below` would still come
      // before the generated checks that it must follow, so it goes one line
      // lower.
      room.first =
          std::max(room.first, below == endOfSection ? below : below + 1);
      if (below == endOfSection)
        room.last = 0;
    }
    if (next != fresh.end()) {
      unsigned definition = definitions.lookup(next->check->owner->unit.name);
      room.last =
          std::min(room.last, definition != 0 ? definition
                                              : nextSource[next->check->index]);
    }
  }

  /// Decides on a `-NOT`. If it stays, it guards the output only as far as the
  /// next generated check.
  FateOfOldCheck decideNot(const Check &check) const {
    if (inFunction[check.index] || !holdsFunctions())
      return {&check, Type::Dropped};
    unsigned number = check.index + 1;
    FateOfOldCheck disposition{&check, Type::Kept, number};
    for (size_t index : readersOf.at(check.prefix)) {
      const RunLineMatches &reader = readers[index];
      if (reader.old->failures.contains(number))
        return {&check, Type::Dropped};
      disposition.place = std::max(disposition.place, reader.lastPlace);
      disposition.isWeakened |= firstFrom(reader, reader.lastLine + 1) !=
                                ArrayRef(reader.fresh).end();
      llvm::set_union(disposition.placesOfCopies,
                      gapsGuardedBy(reader, number));
    }
    disposition.placesOfCopies.erase(gapAt(disposition.place));
    disposition.losesReach =
        disposition.placesOfCopies.contains(noPlace) ||
        disposition.placesOfCopies.size() > mostCopiesOfNot;
    if (disposition.losesReach)
      disposition.placesOfCopies.clear();
    return disposition;
  }

  /// The gap between functions that holds `place`. A gap is identified by the
  /// line of the function definition that ends it.
  unsigned gapAt(unsigned place) const {
    unsigned gap = endOfSection;
    for (const auto &definition : definitions)
      if (definition.second >= place)
        gap = std::min(gap, definition.second);
    return gap;
  }

  /// The gaps between functions that the `-NOT` on line `number` guards, if its
  /// range covers all of a function that gets new checks.
  std::set<unsigned> gapsGuardedBy(const RunLineMatches &reader,
                                   unsigned number) const {
    unsigned end = UINT_MAX;
    for (const auto &[check, hit] : reader.old->hits)
      if (check > number)
        end = std::min(end, hit.first);
    std::set<unsigned> gaps;
    const NewCheckMatch *last = ArrayRef(reader.fresh).end();
    const NewCheckMatch *hit = firstFrom(reader, reader.lastLine + 1);
    for (; hit != last && hit->line <= end; ++hit)
      if (hit->check->kind == DirectiveKind::Label)
        gaps.insert(definitions.lookup(hit->check->owner->unit.name));
    bool endsInFunction =
        !gaps.empty() &&
        (std::prev(hit)->line == end ||
         (hit != last && hit->check->kind != DirectiveKind::Label));
    if (!gaps.empty() && !endsInFunction)
      gaps.insert(end == UINT_MAX ? endOfSection : gapAt(*gaps.rbegin() + 1));
    return gaps.size() + gaps.count(noPlace) > 1 ? gaps : std::set<unsigned>();
  }

  const engine::TestSection &section;
  /// The lines of the test before it is adopted.
  ArrayRef<Line> lines;
  /// For each line of the regenerated test, the number of the first line at or
  /// below it that is not a new check.
  std::vector<unsigned> nextSource;
  /// The line on which each function is defined, if the source has a separate
  /// place for that function's checks.
  FunctionLines definitions;
  std::vector<bool> inFunction;
  /// For each line, whether it is in a function on which RUN lines with one
  /// prefix disagree.
  std::vector<bool> inConflict;
  std::vector<RunLineMatches> readers;
  llvm::StringMap<std::vector<size_t>> readersOf;
};

} // namespace

Expected<std::vector<FateOfOldCheck>> decideDispositions(
    ArrayRef<const Check *> checks, const engine::TestSection &section,
    const testfile::Document &draft, const OldMatchesByCall &traces,
    const engine::TestWithOutputs &observed) {
  OldCheckFateDecider finder(section, draft, observed);
  for (const GeneratedRunLine &run : section.runs) {
    Expected<std::vector<NewCheckMatch>> fresh =
        traceNewChecks(run, draft, observed.env);
    if (!fresh)
      return fresh.takeError();
    finder.addReader(run, traces.at(run.source), std::move(*fresh));
  }
  std::vector<FateOfOldCheck> dispositions;
  for (const Check *check : checks)
    dispositions.push_back(finder.decide(*check));
  return dispositions;
}

} // namespace recheck::edits
