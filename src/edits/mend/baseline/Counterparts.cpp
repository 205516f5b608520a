#include "Counterparts.h"
#include "../match/Similarity.h"
#include "LinePairs.h"
#include "WithinLine.h"

#include "recheck/support/Sequence.h"
#include "recheck/support/Text.h"

#include <set>

namespace recheck::edits::mending {
namespace {

/// The first `@name` on a line, without its `@`.
StringRef symbolOn(const IndexedOutput &output, size_t line) {
  return output.text(output.line(line))
      .split('@')
      .second.take_until([](char c) { return c == '(' || isBlank(c); });
}

/// Whether `was` has become `is`, as when a mangling changes: the names are
/// alike, and neither output has the other's. A clone such as `f.cold` holds
/// the old name, and so does not count.
bool isRenamed(StringRef was, const IndexedOutput &baseline, StringRef is,
               const IndexedOutput &output) {
  return was != is && likeness(was, is) > 0 && !output.text().contains(was) &&
         !baseline.text().contains(is);
}

LineRange linesOf(const IndexedOutput &output, OutputSpan range) {
  return {output, output.lineOf(range.begin), output.lineOf(range.end)};
}

/// Records that the check `step`, which matched the old output at `was`,
/// belongs on `line` of the new output. The check also gets a provisional match
/// there.
void pointAt(size_t line, const IndexedOutput &output, const CheckMatch &was,
             const IndexedOutput &baseline, PlacedCheck &step) {
  CounterpartInNewOutput &counterpart =
      step.counterpart.emplace(followWithinLine(was, baseline, line, output));
  counterpart.isRenamed = isRenamed(symbolOn(baseline, was.line), baseline,
                                    symbolOn(output, line), output);
  step.match = {counterpart.certain.value_or(counterpart.widest), line, line};
}

std::vector<PlacedCheck> findCounterparts(const OutputBetweenLabels &block,
                                          const BaselineBlock &old,
                                          const LinePairs &pairs) {
  auto isEmpty = [](const IndexedOutput &output, size_t line) {
    return line >= output.lineCount() || output.trimmedLine(line).size() == 0;
  };
  std::vector<PlacedCheck> steps = old.steps;
  for (PlacedCheck &step : steps) {
    std::optional<CheckMatch> was = std::exchange(step.match, std::nullopt);
    if (!was)
      continue;
    std::optional<size_t> line = pairs.counterpartOf(was->line);
    if (!line) {
      step.counterpart = {.isReplaced = pairs.isReplaced(was->line)};
      continue;
    }
    pointAt(*line, block.output, *was, old.output, step);
    if (isEmpty(old.output, was->line + 1))
      for (size_t next = *line + 1;
           pairs.isNew(next) && !isEmpty(block.output, next); ++next)
        ++step.counterpart->appendedLines;
  }
  return steps;
}

/// Uses the values of a check's variables to find a line that the diff has
/// lost: a line that has moved far and looks like other lines. Returns whether
/// any such line was found.
bool findLostLines(const OutputBetweenLabels &block, const BaselineBlock &old,
                   ArrayRef<PlacedCheck> aligned,
                   std::vector<PlacedCheck> &steps) {
  CapturedValues values(block, aligned);
  bool hasFound = false;
  for (auto [step, was] : llvm::zip_equal(steps, old.steps)) {
    if (!step.isGone() || !was.match)
      continue;
    CheckWithValues query = values.queryFor(step);
    std::optional<CheckMatch> match = query.find(block.range);
    if (!match || query.find({match->span.end, block.range.end}) ||
        llvm::none_of(step.check->atoms,
                      std::mem_fn(&PatternToken::hasVariable)) ||
        llvm::any_of(aligned, [&](const PlacedCheck &other) {
          return other.match && other.match->line == match->line;
        }))
      continue;
    pointAt(match->line, block.output, *was.match, old.output, step);
    hasFound = true;
  }
  return hasFound;
}

/// The fewest checks that must move, so that all are in the order of the
/// output. A `-DAG` moves only if it has left the lines between its neighbours.
std::vector<CheckMove> findNeededMoves(ArrayRef<PlacedCheck> steps) {
  std::vector<size_t> ordered;
  std::vector<size_t> places;
  for (auto [index, step] : llvm::enumerate(steps))
    if (step.match && step.kind != DirectiveKind::Dag) {
      ordered.push_back(index);
      // Several checks may match at one offset, so break the tie by their order
      // in the test.
      places.push_back((step.match->span.begin * steps.size()) + index);
    }
  std::set<size_t> staying;
  for (size_t at : longestIncreasing(places))
    staying.insert(ordered[at]);

  std::vector<CheckMove> moves;
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (!step.match || staying.contains(index))
      continue;
    auto next = staying.upper_bound(index);
    size_t line = step.match->line;
    if (step.kind != DirectiveKind::Dag ||
        (next != staying.end() && line > steps[*next].match->line) ||
        (next != staying.begin() && line < steps[*std::prev(next)].match->line))
      moves.push_back({index, *step.match});
  }
  return moves;
}

CheckAlignment alignInOrder(const OutputBetweenLabels &block,
                            std::vector<PlacedCheck> steps) {
  if (std::vector<CheckMove> moves = findNeededMoves(steps); !moves.empty())
    steps = reorder(block, std::move(steps), std::move(moves));
  for (PlacedCheck &step : steps)
    step.lineLeftBehind.reset();
  return align(block, std::move(steps));
}

} // namespace

std::optional<PlacedCheck> findRenamedLabel(const OutputBetweenLabels &whole,
                                            const BaselineBlock &old) {
  const CheckMatch &was = *old.label.match;
  if (whole.output.text().contains(symbolOn(old.output, was.line)))
    return std::nullopt;
  LinePairs pairs(linesOf(old.output, {0, old.output.text().size()}),
                  linesOf(whole.output, whole.range), was.line);
  std::optional<size_t> line = pairs.counterpartOf(was.line);
  // The function's body must have stayed with it.
  if (!line || pairs.counterpartOf(std::min(
                   was.line + 1, old.output.lineCount() - 1)) != *line + 1)
    return std::nullopt;
  PlacedCheck label = old.label;
  pointAt(*line, whole.output, was, old.output, label);
  label.match = matchAtCounterpart(
      {whole.checkList, whole.output, *label.check, whole.lookup},
      *label.counterpart, whole.output.line(*line), *line);
  return label.match && label.counterpart->isRenamed ? std::optional(label)
                                                     : std::nullopt;
}

CheckAlignment alignByBaseline(const OutputBetweenLabels &block,
                               const BaselineBlock &old) {
  std::vector<size_t> checkedLines;
  for (const PlacedCheck &step : old.steps)
    if (step.match)
      checkedLines.push_back(step.match->line);
  std::vector<PlacedCheck> steps =
      findCounterparts(block, old,
                       {linesOf(old.output, old.range),
                        linesOf(block.output, block.range), checkedLines});
  CheckAlignment alignment = alignInOrder(block, steps);
  return findLostLines(block, old, alignment.steps, steps)
             ? alignInOrder(block, std::move(steps))
             : alignment;
}

} // namespace recheck::edits::mending
