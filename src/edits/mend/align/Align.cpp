// A beam search over the checks of a block. A full table of checks by lines
// would be quadratic, and could not say what a capture holds, since that
// depends on where the earlier checks were placed. So the search extends
// partial alignments, called paths here, each of which carries its captured
// values. Only some paths are kept: the cheapest, and those that have used the
// least output, since a check that jumps far ahead looks cheap until the later
// ones find nothing.
#include "Align.h"

#include "../Tuning.h"

#include "../match/Similarity.h"

#include <cmath>
#include <deque>

namespace recheck::edits::mending {
namespace {

constexpr size_t beamWidth = 24;
/// The most lines of output that get new checks at one place in a `-NEXT`
/// chain.
constexpr size_t maxAddedLines = 64;

double costOfAdding(size_t lines) {
  auto count = static_cast<double>(lines);
  return lines == 0 ? 0
                    : tuning::addingCost +
                          std::min(tuning::addedLineCost * count,
                                   tuning::longAdditionCost +
                                       tuning::longAdditionLineCost * count);
}

/// How closely a directive is tied to the previous match: 0 if it may match
/// anywhere later, 1 for the next line, 2 for the same line.
int tightness(DirectiveKind kind) {
  if (kind == DirectiveKind::Same)
    return 2;
  return kind == DirectiveKind::Next || kind == DirectiveKind::Empty ? 1 : 0;
}

/// Where one candidate alignment has placed one check, linked to where it
/// placed the check before.
struct PlacementInAlignment {
  const PlacementInAlignment *previous = nullptr;
  DirectiveKind kind = DirectiveKind::Plain;
  const CheckMatch *match = nullptr;
};

/// The values of the variables that later checks use, sorted by variable.
using LiveValues = std::vector<VariableBinding>;

struct PartialAlignment {
  PlacementInAlignment last;
  double cost = 0;
  /// The offset in the output at which the furthest match ends.
  size_t end = 0;
  /// The offset in the output from which the current group of `-DAG`s may
  /// match.
  size_t groupStart = 0;
  /// The loosest directive among the checks that were dropped since the last
  /// match. The next check is loosened to it: if a plain check is dropped, the
  /// `-NEXT` below it must become plain.
  DirectiveKind vacated = DirectiveKind::Same;
  /// The captured values that later checks use. The captures of `last` are not
  /// included yet.
  std::shared_ptr<const LiveValues> live;
};

/// The searches of the output that were made for one check, with their results.
/// Most partial alignments need the same ones.
struct CachedSearchesForCheck {
  CheckWithVariableValues query;
  std::map<size_t, const CheckMatch *> exactFrom;
  std::map<std::pair<size_t, size_t>, const CheckMatch *> fitWithin;
  std::map<std::pair<size_t, size_t>, std::vector<size_t>> similarWithin;
};

/// Runs the beam search that places the checks between two labels.
class CheckToOutputAligner {
public:
  CheckToOutputAligner(const OutputBetweenLabels &block,
                       std::vector<CheckWithOutputMatch> steps, double depth)
      : block(block), output(block.output), steps(std::move(steps)),
        depth(depth), mayEdit(depth > 0) {
    for (auto [index, step] : llvm::enumerate(this->steps))
      for (const PatternToken &atom : step.check->atoms)
        if (atom.hasVariable())
          lastMention[atom.variable] = index;
  }

  std::optional<CheckAlignment> run() && {
    std::vector<PartialAlignment> paths = {
        {.end = block.range.begin,
         .groupStart = block.range.begin,
         .live = std::make_shared<LiveValues>()}};
    for (current = 0; current < steps.size(); ++current) {
      searches.clear();
      for (const PartialAlignment &path : paths)
        extend(path, paths.front().cost);
      paths = prune(std::exchange(extended, {}));
      if (paths.empty())
        return std::nullopt;
      keepMatchesOf(paths);
    }
    const PlacementInAlignment *node = &paths.front().last;
    for (CheckWithOutputMatch &step : llvm::reverse(steps)) {
      step.kind = node->kind;
      step.match = node->match ? std::optional(*node->match) : std::nullopt;
      node = node->previous;
    }
    return CheckAlignment{std::move(steps), paths.front().cost};
  }

private:
  void extend(const PartialAlignment &path, double bestCost) {
    from = &path;
    origin = &nodes.emplace_back(path.last);
    DirectiveKind kind = steps[current].kind;
    PartialAlignment skipped = path;
    skipped.last = {origin, kind};
    if (kind == DirectiveKind::Not) {
      skipped.groupStart = path.end;
      extended.push_back(std::move(skipped));
      return;
    }
    if (kind != DirectiveKind::Empty &&
        tightness(path.vacated) < tightness(kind))
      kind = path.vacated == DirectiveKind::Next ? DirectiveKind::Next
                                                 : DirectiveKind::Plain;
    CachedSearchesForCheck &search = searchFor(path);
    // A partial alignment that costs far more than the best gets only a quick
    // search.
    thorough = path.cost < bestCost + tuning::thoroughDepth;
    if (steps[current].counterpart) {
      if (extendToCounterpart(search, kind))
        return;
    } else if (kind == DirectiveKind::Dag)
      extendUnordered(search);
    else if (tightness(kind) == 0)
      extendAnywhere(search, kind);
    else
      extendChain(search, kind);
    if (!mayEdit)
      return;
    skipped.cost += tuning::goneCost;
    bool countsOn =
        current > 0 && steps[current - 1].check == steps[current].check;
    if (tightness(kind) < tightness(path.vacated) && !countsOn)
      skipped.vacated =
          kind == DirectiveKind::Empty ? DirectiveKind::Next : kind;
    extended.push_back(std::move(skipped));
  }

  /// Extends the current path by placing the check where the baseline shows
  /// that its text has gone. Returns false if the check cannot match there.
  bool extendToCounterpart(CachedSearchesForCheck &search, DirectiveKind kind) {
    const CheckWithOutputMatch *next =
        llvm::find_if(ArrayRef(steps).drop_front(current + 1),
                      [](const CheckWithOutputMatch &step) {
                        return step.kind != DirectiveKind::Dag &&
                               step.counterpart && step.counterpart->line;
                      });
    OutputSpan room{kind == DirectiveKind::Dag ? from->groupStart : from->end,
                    block.range.end};
    size_t nextLine = next == std::to_address(steps.end())
                          ? SIZE_MAX
                          : *next->counterpart->line;
    const CheckMatch *match = remember(matchAtCounterpart(
        search.query, *steps[current].counterpart, room, nextLine));
    if (match != nullptr && isChained(kind))
      takeInChain(*match, kind);
    else if (match != nullptr)
      take(*match, kind, 0);
    return match != nullptr;
  }

  void extendAnywhere(CachedSearchesForCheck &search, DirectiveKind kind) {
    const CheckMatch *first = exact(search, from->end);
    if (first)
      take(*first, kind, 0);
    if (!mayEdit)
      return;
    // If the check heads a `-NEXT` chain, also try its next two matches.
    // Finding the chain intact at a later match is a smaller edit than
    // rewriting it at the first.
    const CheckMatch *later = first;
    for (int count = 0; count < 2 && later && isChainHead(); ++count) {
      later = exact(search, afterLine(later->lastLine));
      if (later)
        take(*later, kind, tuning::laterMatchCost);
    }
    size_t end = first ? output.line(first->line).begin : block.range.end;
    for (size_t line : candidates(search, {from->end, end}, !first))
      if (const CheckMatch *match = fitted(search, line, from->end);
          match && match->similarity >= tuning::leastSimilarity)
        take(*match, kind,
             line == output.lineOf(from->end) ? tuning::sameLineCost : 0);
  }

  void extendUnordered(CachedSearchesForCheck &search) {
    auto isTaken = [&](OutputSpan span) {
      for (const PlacementInAlignment *node = origin;
           node->kind == DirectiveKind::Dag; node = node->previous)
        if (node->match && node->match->span.overlaps(span))
          return !block.checkList.call.allowDagOverlap;
      return false;
    };
    const CheckMatch *first = exact(search, from->groupStart);
    while (first && isTaken(first->span))
      first = exact(search, std::max(first->span.end, first->span.begin + 1));
    if (first)
      take(*first, DirectiveKind::Dag, 0);
    if (!mayEdit || (first && first->span.end <= from->end))
      return;
    size_t end = first ? output.line(first->line).begin : block.range.end;
    for (size_t line : candidates(search, {from->groupStart, end}, !first))
      if (const CheckMatch *match = fitted(search, line, from->groupStart);
          match && match->similarity >= tuning::leastSimilarity &&
          !isTaken(match->span))
        take(*match, DirectiveKind::Dag, 0);
  }

  /// Extends the current path by `match` for a `-NEXT`, `-SAME` or `-EMPTY`
  /// check. A line that was split or joined turns `-SAME` into `-NEXT`, or
  /// back.
  void takeInChain(const CheckMatch &match, DirectiveKind kind) {
    size_t here = output.lineOf(from->end);
    if (match.line == here)
      take(match, DirectiveKind::Same,
           kind == DirectiveKind::Same ? 0 : tuning::splitLineCost);
    else if (kind == DirectiveKind::Same)
      take(match, DirectiveKind::Next,
           tuning::splitLineCost + costOfAdding(match.line - here - 1));
    else
      take(match, kind, costOfAdding(match.line - here - 1));
  }

  void extendChain(CachedSearchesForCheck &search, DirectiveKind kind) {
    size_t here = output.lineOf(from->end);
    size_t due = kind == DirectiveKind::Same ? here : here + 1;
    auto takeOnLine = [&](const CheckMatch &match) {
      takeInChain(match, kind);
    };
    size_t last =
        std::min(here + 1 + (kind == DirectiveKind::Same ? 4 : maxAddedLines),
                 output.lineOf(block.range.end));
    OutputSpan reach{from->end,
                     std::min(output.line(last).end, block.range.end)};
    const CheckMatch *first = exact(search, from->end, reach.end);
    if (first && first->line == due)
      return takeOnLine(*first);
    if (!mayEdit)
      return;
    if (first) {
      takeOnLine(*first);
      if (const CheckMatch *second =
              exact(search, afterLine(first->lastLine), reach.end))
        takeOnLine(*second);
    }
    if (kind == DirectiveKind::Empty || due > last)
      return;
    reach.begin = std::max(reach.begin, output.line(due).begin);
    // If the line on which the check is expected needs only a small edit, take
    // it and look no further. A later line would cost more, since the lines in
    // between would need new checks too.
    if (const CheckMatch *match = fitted(search, due, from->end);
        match && match->distance < 1 &&
        !endsChainAsAnother(*match, search, last))
      return takeOnLine(*match);
    std::vector<size_t> lines = candidates(search, reach, false);
    for (size_t line = due; line <= std::min(due + (thorough ? 1 : 0), last);
         ++line)
      if (!llvm::is_contained(lines, line))
        lines.push_back(line);
    for (size_t line : lines) {
      const CheckMatch *match = fitted(search, line, from->end);
      if (match &&
          match->similarity >= (line == due ? tuning::leastSimilarityInPlace
                                            : tuning::leastSimilarityInChain) &&
          !endsChainAsAnother(*match, search, last))
        takeOnLine(*match);
    }
  }

  /// Whether the last check of a `-NEXT` chain would get another first word, as
  /// from `ret %a` to `freeze %a`, although a line just below still has the old
  /// one. That edit is avoided, since no later check would show that the chain
  /// now ends early.
  bool endsChainAsAnother(const CheckMatch &match,
                          CachedSearchesForCheck &search, size_t last) {
    constexpr size_t nearLines = 8;
    ArrayRef<PatternToken> atoms = steps[current].check->atoms;
    if (isChainHead() || atoms.front().type != PatternToken::Type::Word ||
        match.atoms.front())
      return false;
    last = std::min(last, match.line + nearLines);
    for (size_t line = match.line + 1; line <= last; ++line)
      if (const CheckMatch *below = fitted(search, line, from->end);
          below && below->atoms.front() &&
          below->similarity >= tuning::leastSimilarityInChain)
        return true;
    return false;
  }

  bool isChainHead() const {
    return current + 1 < steps.size() && tightness(steps[current + 1].kind) > 0;
  }

  size_t afterLine(size_t line) const {
    return std::min(output.line(line).end + 1, block.range.end + 1);
  }

  /// Lines in `range` that the check may have become.
  std::vector<size_t> candidates(CachedSearchesForCheck &search,
                                 OutputSpan range, bool withNearest) {
    if (range.begin >= range.end || (!thorough && !withNearest))
      return {};
    auto [known, isNew] =
        search.similarWithin.try_emplace({range.begin, range.end});
    std::vector<size_t> &lines = known->second;
    if (!isNew)
      return lines;
    lines = similarLines(search.query, range, thorough ? 5 : 1);
    // Also try the next few lines of output. The index finds lines by exact
    // words, so it misses a line whose words have all changed a little.
    size_t first = output.lineOf(range.begin);
    size_t last =
        std::min(first + (lines.empty() ? 24 : 3), output.lineOf(range.end));
    for (size_t line = first + 1; withNearest && thorough && line <= last;
         ++line)
      if (!llvm::is_contained(lines, line))
        lines.push_back(line);
    return lines;
  }

  CachedSearchesForCheck &searchFor(const PartialAlignment &path) {
    auto lookup = [&](unsigned variable) -> std::optional<StringRef> {
      auto found = llvm::partition_point(*path.live,
                                         [&](const VariableBinding &binding) {
                                           return binding.variable < variable;
                                         });
      if (found != path.live->end() && found->variable == variable)
        return found->value;
      return block.lookup(variable);
    };
    const TokenizedCheck &check = *steps[current].check;
    std::vector<std::optional<StringRef>> values;
    for (const PatternToken &atom : check.atoms)
      if (atom.hasVariable())
        values.push_back(lookup(atom.variable));
    auto found = searches.find(values);
    if (found == searches.end())
      found =
          searches
              .emplace(values, CachedSearchesForCheck{CheckWithVariableValues(
                                   block.checkList, output, check, lookup)})
              .first;
    return found->second;
  }

  const CheckMatch *remember(std::optional<CheckMatch> match) {
    return match ? &tried.emplace_back(std::move(*match)) : nullptr;
  }

  const CheckMatch *exact(CachedSearchesForCheck &search, size_t start,
                          size_t end = SIZE_MAX) {
    end = std::min(end, block.range.end);
    if (start > end)
      return nullptr;
    if (end < block.range.end)
      return remember(search.query.find({start, end}));
    // Reuse the result of a search that started earlier in the output, if it
    // found nothing or its match lies at or after `start`.
    auto known = search.exactFrom.upper_bound(start);
    if (known != search.exactFrom.begin()) {
      auto [earlier, match] = *std::prev(known);
      if (earlier == start ||
          (!startsWithAnchor() && (!match || match->span.begin >= start)))
        return match;
    }
    return search.exactFrom[start] = remember(search.query.find({start, end}));
  }

  /// Whether the pattern has a `{{^`. That also matches where a search starts,
  /// so the result of an earlier search cannot be reused.
  bool startsWithAnchor() const {
    return steps[current].check->directive.pattern.contains("{{^");
  }

  const CheckMatch *fitted(CachedSearchesForCheck &search, size_t line,
                           size_t start) {
    OutputSpan range{std::max(output.line(line).begin, start),
                     std::min(output.line(line).end, block.range.end)};
    if (range.begin >= range.end)
      return nullptr;
    auto [known, isNew] =
        search.fitWithin.try_emplace({range.begin, range.end});
    if (isNew && !search.query.findOnLine(line, range))
      known->second = remember(fit(search.query, range,
                                   thorough ? tuning::leastSimilarityInPlace
                                            : tuning::closelySimilar));
    return known->second;
  }

  void take(const CheckMatch &match, DirectiveKind kind, double extraCost) {
    PartialAlignment path = *from;
    // Keep `-NEXT` if the match still follows the previous match.
    if (kind == DirectiveKind::Plain &&
        steps[current].kind == DirectiveKind::Next && path.end > 0 &&
        match.line == output.lineOf(path.end) + 1)
      kind = DirectiveKind::Next;
    path.last = {origin, kind, &match};
    path.cost += match.cost + extraCost;
    // Add a tiny cost for skipped lines, so that the nearer of two equally good
    // lines wins.
    if (size_t here = output.lineOf(path.end); match.line > here + 1)
      path.cost += tuning::skippingCost *
                   std::log2(static_cast<double>(match.line - here));
    path.end = std::max(path.end, match.span.end);
    if (kind != DirectiveKind::Dag)
      path.groupStart = path.end;
    path.vacated = DirectiveKind::Same;
    extended.push_back(std::move(path));
  }

  /// Adds what the current check captures to the variables of `path`, and
  /// forgets those that no later check uses.
  void bind(PartialAlignment &path) const {
    auto isDead = [&](const VariableBinding &binding) {
      return lastMention.lookup(binding.variable) <= current;
    };
    if (llvm::none_of(steps[current].check->atoms,
                      std::mem_fn(&PatternToken::hasVariable)))
      return;
    auto live = std::make_shared<LiveValues>(*path.live);
    if (path.last.match)
      for (const VariableBinding &binding : path.last.match->bindings)
        live->insert(llvm::partition_point(*live,
                                           [&](const VariableBinding &other) {
                                             return other.variable <
                                                    binding.variable;
                                           }),
                     binding);
    llvm::erase_if(*live, isDead);
    path.live = std::move(live);
  }

  /// Whether the partial alignment `path` can be dropped from the search,
  /// because `better` costs no more and leaves at least as much output for the
  /// later checks.
  bool isBeaten(const PartialAlignment &path,
                const PartialAlignment &better) const {
    if (better.end > path.end || better.groupStart > path.groupStart)
      return false;
    double margin = 0;
    if (better.live != path.live && *better.live != *path.live)
      margin += tuning::otherValuesMargin;
    if (isChainHead() &&
        (better.end != path.end || better.vacated != path.vacated))
      margin += tuning::otherLineMargin;
    return better.cost + margin <= path.cost;
  }

  /// Selects the partial alignments that the search goes on with, the cheapest
  /// first.
  std::vector<PartialAlignment>
  prune(std::vector<PartialAlignment> paths) const {
    llvm::stable_sort(
        paths, [](const PartialAlignment &a, const PartialAlignment &b) {
          return std::tie(a.cost, a.end) < std::tie(b.cost, b.end);
        });
    std::vector<PartialAlignment> kept;
    size_t earliest = SIZE_MAX;
    for (PartialAlignment &path : paths) {
      if (!kept.empty() && path.cost > kept.front().cost + depth)
        break;
      if (kept.size() >= (path.end < earliest ? beamWidth : beamWidth * 2 / 3))
        continue;
      bind(path);
      if (llvm::any_of(kept, [&](const PartialAlignment &better) {
            return isBeaten(path, better);
          }))
        continue;
      earliest = std::min(earliest, path.end);
      kept.push_back(std::move(path));
    }
    return kept;
  }

  /// Keeps the matches that the surviving `paths` use, and frees the many
  /// others that were tried.
  void keepMatchesOf(std::vector<PartialAlignment> &paths) {
    llvm::SmallDenseMap<const CheckMatch *, const CheckMatch *> copies;
    for (PartialAlignment &path : paths) {
      if (!path.last.match)
        continue;
      const CheckMatch *&copy = copies[path.last.match];
      if (!copy)
        copy = &taken.emplace_back(*path.last.match);
      path.last.match = copy;
    }
    tried.clear();
  }

  const OutputBetweenLabels &block;
  const IndexedOutput &output;
  std::vector<CheckWithOutputMatch> steps;
  double depth;
  bool mayEdit;
  llvm::DenseMap<unsigned, size_t> lastMention;
  std::deque<PlacementInAlignment> nodes;
  std::deque<CheckMatch> taken;

  // The check that is being placed, and the searches made for it.
  size_t current = 0;
  std::map<std::vector<std::optional<StringRef>>, CachedSearchesForCheck>
      searches;
  std::deque<CheckMatch> tried;
  std::vector<PartialAlignment> extended;

  // The candidate alignment that is being extended.
  const PartialAlignment *from = nullptr;
  const PlacementInAlignment *origin = nullptr;
  bool thorough = false;
};

} // namespace

std::optional<CheckAlignment>
placeUnchanged(const OutputBetweenLabels &block,
               std::vector<CheckWithOutputMatch> steps) {
  return CheckToOutputAligner(block, std::move(steps), /*depth=*/0).run();
}

CheckAlignment align(const OutputBetweenLabels &block,
                     std::vector<CheckWithOutputMatch> steps) {
  CheckAlignment quick =
      *CheckToOutputAligner(block, steps, tuning::quickDepth).run();
  if (llvm::all_of(quick.steps, [](const CheckWithOutputMatch &step) {
        return !step.isGone() &&
               (!step.match || step.match->similarity > tuning::mostlySimilar);
      }))
    return quick;
  CheckAlignment full =
      *CheckToOutputAligner(block, std::move(steps), tuning::fullDepth).run();
  return full.cost <= quick.cost ? std::move(full) : std::move(quick);
}

} // namespace recheck::edits::mending
