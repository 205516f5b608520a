#include "Align.h"

#include "../Tuning.h"

#include "../match/Similarity.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::edits::mending {
namespace {

/// How many lines away a check may move if it matches several lines, or needs
/// an edit too.
constexpr size_t nearLines = 24;
constexpr size_t nearLinesUnderLabel = 100;
constexpr int maxRounds = 4;

/// Whether `check` has a word or a variable by which its line can be recognized
/// after a move. A `}` or an empty line elsewhere is a different line.
bool isTraceable(const TokenizedCheck &check) {
  return llvm::any_of(check.atoms, [](const PatternToken &atom) {
    return atom.type == PatternToken::Type::Word || atom.hasVariable();
  });
}

/// Finds the failing checks whose lines stand elsewhere in the block.
class CheckMoveFinder {
public:
  CheckMoveFinder(const OutputBetweenLabels &block,
                  ArrayRef<CheckWithOutputMatch> steps)
      : block(block), output(block.output), steps(steps), values(block, steps) {
    size_t end = block.range.begin;
    for (auto [index, step] : llvm::enumerate(steps)) {
      if (step.match) {
        claims.emplace(step.match->line,
                       MatchedText{step.match->span, step.match->cost});
        end = std::max(end, step.match->span.end);
      }
      ends.push_back(end);
      if (step.kind == DirectiveKind::Not)
        nots.push_back(index);
    }
  }

  std::vector<CheckMove> run() {
    std::vector<CheckMove> moves;
    // Checks that match unedited are moved first, so that an edited check
    // cannot take one of their lines.
    for (bool exactly : {true, false}) {
      for (auto [index, step] : llvm::enumerate(steps)) {
        if (step.holds() || !isTraceable(*step.check) ||
            isMoving.contains(index))
          continue;
        std::optional<CheckMove> move =
            exactly ? findExact(index) : findEdited(index);
        if (!move)
          continue;
        claims.emplace(move->target.line, MatchedText{move->target.span, 0});
        isMoving.insert(index);
        moves.push_back(std::move(*move));
      }
    }
    return moves;
  }

private:
  struct MatchedText {
    OutputSpan span;
    double cost;
  };

  /// Whether a check may move to `match`: no other check matches that line at
  /// least as cheaply.
  bool isFree(const CheckMatch &match, DirectiveKind kind) const {
    auto [first, last] = claims.equal_range(match.line);
    return std::none_of(first, last, [&](const auto &claim) {
      return claim.second.cost <= match.cost &&
             (kind != DirectiveKind::Same ||
              claim.second.span.overlaps(match.span));
    });
  }

  /// The range of output between the `-NOT`s on either side of the check at
  /// `index`.
  OutputSpan rangeOf(size_t index) const {
    OutputSpan range = block.range;
    auto after = llvm::upper_bound(nots, index);
    if (after != nots.begin()) {
      size_t previous = *std::prev(after);
      range.begin = ends[previous];
    }
    if (after != nots.end()) {
      const auto *next = llvm::find_if(steps.drop_front(*after),
                                       [](const CheckWithOutputMatch &step) {
                                         return step.match.has_value();
                                       });
      if (next != steps.end())
        range.end = std::max(range.begin, next->match->span.begin);
    }
    return range;
  }

  OutputSpan around(size_t index, OutputSpan range, size_t lines) const {
    size_t here = output.lineOf(ends[index]);
    auto later = llvm::upper_bound(ends, ends[index]);
    size_t next = later == ends.end() ? here : output.lineOf(*later);
    range.begin =
        std::max(range.begin, output.line(here - std::min(here, lines)).begin);
    range.end = std::min(
        range.end,
        output.line(std::min(next + lines, output.lineCount() - 1)).end);
    range.end = std::max(range.begin, range.end);
    return range;
  }

  double costOfReaching(size_t index, const CheckMatch &target) const {
    auto there = static_cast<size_t>(
        llvm::upper_bound(ends, target.span.begin) - ends.begin());
    size_t passed = there > index ? there - index : index - there;
    return tuning::moveCost +
           tuning::passedCheckCost *
               static_cast<double>(std::min<size_t>(passed, 30));
  }

  double presentCost(size_t index) const {
    return steps[index].match ? steps[index].match->cost : tuning::goneCost;
  }

  std::vector<CheckMatch> matchesIn(const CheckWithVariableValues &query,
                                    OutputSpan range, size_t most) const {
    std::vector<CheckMatch> matches;
    while (matches.size() < most && range.begin <= range.end) {
      std::optional<CheckMatch> match = query.find(range);
      if (!match)
        break;
      range.begin = output.line(match->lastLine).end + 1;
      matches.push_back(std::move(*match));
    }
    return matches;
  }

  std::optional<CheckMove> findExact(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    CheckWithVariableValues query = values.queryFor(step);
    OutputSpan range = rangeOf(index);
    if (step.kind == DirectiveKind::Same)
      range = around(index, range, 0);
    std::vector<CheckMatch> matches = matchesIn(query, range, 2);
    if (matches.size() > 1)
      matches = matchesIn(
          query,
          around(index, range,
                 block.range.begin > 0 ? nearLinesUnderLabel : nearLines),
          4 * nearLines);
    std::optional<CheckMove> best;
    for (CheckMatch &match : matches) {
      double cost = costOfReaching(index, match);
      if (isFree(match, step.kind) &&
          cost < (best ? best->cost : presentCost(index)))
        best = {index, std::move(match), cost};
    }
    return best;
  }

  std::optional<CheckMove> findEdited(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    if (step.kind == DirectiveKind::Same ||
        (step.match && step.match->similarity > tuning::similarEnoughToMove))
      return std::nullopt;
    CheckWithVariableValues query = values.queryFor(step);
    OutputSpan range = around(index, rangeOf(index), nearLines);
    std::optional<CheckMove> best;
    double bestCost = presentCost(index);
    for (size_t line : similarLines(query, range, 6)) {
      OutputSpan whole = output.line(line);
      if (whole.begin < range.begin || whole.end > range.end)
        continue;
      std::optional<CheckMatch> match =
          fit(query, whole, tuning::similarEnoughToMove);
      if (!match || !isFree(*match, step.kind))
        continue;
      double cost = costOfReaching(index, *match);
      if (cost + match->cost < bestCost) {
        bestCost = cost + match->cost;
        best = {index, std::move(*match), cost};
      }
    }
    return best;
  }

  const OutputBetweenLabels &block;
  const IndexedOutput &output;
  ArrayRef<CheckWithOutputMatch> steps;
  CapturedValues values;
  /// The matches of the placed checks, by their line of output.
  std::multimap<size_t, MatchedText> claims;
  /// For each check, the offset up to which the output has been matched after
  /// it.
  std::vector<size_t> ends;
  std::vector<size_t> nots;
  llvm::DenseSet<size_t> isMoving;
};

/// Makes `step` the plain check that heads a `-NEXT` chain, if the next check,
/// `after`, continues that chain.
void makeChainHead(CheckWithOutputMatch &step, CheckWithOutputMatch &after) {
  if (!after.match)
    return;
  bool isAdjacent = after.kind == DirectiveKind::Plain &&
                    after.match->line <= step.match->lastLine + 1;
  if (!isChained(after.kind) && !isAdjacent)
    return;
  step.kind = DirectiveKind::Plain;
  if (after.kind != DirectiveKind::Empty)
    after.kind = after.match->line == step.match->lastLine
                     ? DirectiveKind::Same
                     : DirectiveKind::Next;
}

/// Adjusts the suffixes of the moved checks, and of their new neighbours, so
/// that each `-NEXT` chain stays whole.
void relink(std::vector<CheckWithOutputMatch> &steps, ArrayRef<bool> justMoved,
            bool mayFollowLabel) {
  CheckWithOutputMatch *previous = nullptr;
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (!step.match)
      continue;
    CheckWithOutputMatch *before = std::exchange(previous, &step);
    if (!justMoved[index] || step.kind == DirectiveKind::Dag)
      continue;
    size_t next = index + 1;
    while (next < steps.size() && (!steps[next].match || justMoved[next]))
      ++next;
    bool follows = before ? step.match->line <= before->match->lastLine + 1
                          : mayFollowLabel;
    bool joinsChain = next < steps.size() && isChained(steps[next].kind) &&
                      isChained(steps[next].check->kind());
    // The moved check now comes right after a former `-NEXT` that has become
    // the head of the chain, so it becomes a `-NEXT` itself.
    bool wasOvertaken = before && follows && isChained(before->check->kind()) &&
                        !isChained(before->kind);
    if (before && step.match->line == before->match->lastLine &&
        isChained(step.kind))
      step.kind = DirectiveKind::Same;
    else if (joinsChain || wasOvertaken)
      step.kind = DirectiveKind::Next;
    else if (isChained(step.kind) && !follows && index + 1 < steps.size())
      makeChainHead(step, steps[index + 1]);
  }
}

/// Where the head of a `-NEXT` chain moves away, makes the next check that
/// stays a plain check, to head the chain.
void promoteFollowers(std::vector<CheckWithOutputMatch> &steps,
                      const llvm::DenseSet<size_t> &isMoving) {
  bool headHasLeft = false;
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (isMoving.contains(index)) {
      headHasLeft |= !isChained(step.kind);
      if (isChained(step.check->kind()))
        step.kind = step.check->kind();
    } else if (step.match && std::exchange(headHasLeft, false) &&
               isChained(step.kind) && step.kind != DirectiveKind::Empty) {
      step.kind = DirectiveKind::Plain;
    }
  }
}

} // namespace

std::vector<CheckWithOutputMatch>
reorder(const OutputBetweenLabels &block,
        std::vector<CheckWithOutputMatch> steps, std::vector<CheckMove> moves) {
  llvm::sort(moves, [](const CheckMove &a, const CheckMove &b) {
    return a.target.span.begin < b.target.span.begin;
  });
  llvm::DenseSet<size_t> isMoving;
  for (const CheckMove &move : moves)
    isMoving.insert(move.step);
  for (size_t index : isMoving)
    if (CheckWithOutputMatch &step = steps[index];
        step.kind == DirectiveKind::Plain && step.match &&
        step.match->distance < tuning::smallEditDistance)
      step.lineLeftBehind = step.match->line;
  promoteFollowers(steps, isMoving);

  std::vector<CheckWithOutputMatch> ordered;
  llvm::SmallVector<bool> justMoved;
  ArrayRef<CheckMove> waiting = moves;
  auto landBefore = [&](size_t offset, size_t index) {
    for (; !waiting.empty() && waiting.front().target.span.begin <= offset;
         waiting = waiting.drop_front()) {
      if (steps[index].kind == DirectiveKind::Not &&
          index < waiting.front().step)
        return;
      CheckWithOutputMatch &step =
          ordered.emplace_back(steps[waiting.front().step]);
      step.match = waiting.front().target;
      step.moved = true;
      justMoved.push_back(true);
    }
  };
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (isMoving.contains(index))
      continue;
    if (step.match || step.kind == DirectiveKind::Not)
      landBefore(step.match ? step.match->span.begin : SIZE_MAX, index);
    ordered.push_back(step);
    justMoved.push_back(false);
  }
  for (const CheckMove &move : waiting) {
    CheckWithOutputMatch &step = ordered.emplace_back(steps[move.step]);
    step.match = move.target;
    step.moved = true;
    justMoved.push_back(true);
  }
  bool mayFollowLabel = !ordered.empty() && ordered.front().match &&
                        ordered.front().match->line <=
                            block.output.lineOf(block.range.begin) + 1 &&
                        block.range.begin > 0;
  relink(ordered, justMoved, mayFollowLabel);
  return ordered;
}

CheckAlignment alignWithMoves(const OutputBetweenLabels &block,
                              std::vector<CheckWithOutputMatch> steps) {
  CheckAlignment best = align(block, std::move(steps));
  double spent = 0;
  for (int round = 0; round < maxRounds; ++round) {
    std::vector<CheckMove> moves = CheckMoveFinder(block, best.steps).run();
    if (moves.empty())
      break;
    for (const CheckMove &move : moves)
      spent += move.cost;
    CheckAlignment next =
        align(block, reorder(block, best.steps, std::move(moves)));
    next.cost += spent;
    if (next.cost >= best.cost)
      break;
    best = std::move(next);
  }
  return best;
}

} // namespace recheck::edits::mending
