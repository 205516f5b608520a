// Without a baseline, the cheapest edit may lead a check to a line that only
// looks like its own. This file looks for signs of that, and refuses the edit.

#include "Refusals.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/languages/Items.h"

namespace recheck::edits::mending {
namespace {

class LookalikeLineFinder {
public:
  LookalikeLineFinder(const OutputBetweenLabels &block,
                      ArrayRef<CheckWithOutputMatch> steps)
      : block(block), output(block.output), steps(steps), values(block, steps) {
  }

  Error run() const {
    for (auto [index, step] : llvm::enumerate(steps)) {
      if (step.counterpart)
        continue;
      if (Error error = step.isGone() ? examineDropped(index)
                        : step.match  ? examinePlaced(index)
                                      : Error::success())
        return error;
    }
    return Error::success();
  }

private:
  Error refuse(const CheckWithOutputMatch &step, StringRef reason,
               size_t line) const {
    return leaveToPerson(*step.check, reason, output, line);
  }

  /// Refuses to drop a check that still matches the line on which the previous
  /// check was placed. A check of just `)`, for example, may have been placed
  /// on the line of the function that follows.
  Error examineDropped(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    // Refuse if the dropped check's text up to its first blank still starts a
    // line of output, and another, edited check matches the rest of that line.
    constexpr size_t longField = 8;
    StringRef head = step.check->directive.pattern.split(' ').first;
    for (const CheckWithOutputMatch &other :
         steps.drop_front(index).take_front(8))
      if (other.match && !other.holds() && head.size() >= longField &&
          output.text({output.line(other.match->line).begin,
                       other.match->span.begin})
                  .trim() == head)
        return refuse(step,
                      "its line is still there, but another check takes it",
                      other.match->line);
    auto before =
        llvm::find_if(llvm::reverse(steps.take_front(index)),
                      [](const CheckWithOutputMatch &it) { return it.match; });
    if (isChained(step.check->kind()) || before == steps.rend() ||
        before->check->directive.pattern == step.check->directive.pattern ||
        !values.queryFor(step).findOnLine(before->match->line, block.range))
      return Error::success();
    return refuse(step, "its line is still there, but another check takes it",
                  before->match->line);
  }

  /// Whether a `-NEXT` that checks a small part of its line has moved out of
  /// its chain. Only its place said which line it was for.
  bool leavesItsChain(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    if (!isChained(step.check->kind()) ||
        2 * step.match->span.size() >=
            output.trimmedLine(step.match->line).size())
      return false;
    auto isAway = [&](const CheckWithOutputMatch &other) {
      return other.check + 1 == step.check && other.match &&
             other.match->line > step.match->line + 1;
    };
    return !isChained(step.kind) && llvm::any_of(steps, isAway) &&
           (index + 1 == steps.size() || !isChained(steps[index + 1].kind));
  }

  Error examinePlaced(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    if (leavesItsChain(index))
      return refuse(step, "only a line outside its chain has this text now",
                    step.match->line);
    if (step.kind == DirectiveKind::Plain && step.holds())
      if (std::optional<size_t> line = findIntactChain(index))
        return refuse(step,
                      "this check now matches too early, and those after it "
                      "still fit here",
                      *line);
    if (!step.moved ||
        std::ranges::is_sorted(steps, {}, &CheckWithOutputMatch::check))
      return Error::success();
    if (leavesItsBlock(step))
      return refuse(step, "the line that is most like it is in another block",
                    step.match->line);
    if (!step.holds() &&
        llvm::any_of(steps, [&](const CheckWithOutputMatch &other) {
          return &other != &step && other.match && other.holds() &&
                 values.queryFor(other).findOnLine(step.match->line,
                                                   step.match->span);
        }))
      return refuse(step,
                    "the line that is most like it repeats another check's",
                    step.match->line);
    return Error::success();
  }

  /// For a `-NEXT` chain that would need edits: finds a later line of output
  /// from which the whole chain matches unedited. That line must lie above the
  /// match of the check after the chain.
  std::optional<size_t> findIntactChain(size_t head) const {
    size_t end = head + 1;
    while (end < steps.size() && isChained(steps[end].check->kind()))
      ++end;
    ArrayRef<CheckWithOutputMatch> chain = steps.slice(head, end - head);
    auto hasGap = [](const CheckWithOutputMatch &above,
                     const CheckWithOutputMatch &below) {
      return below.match->line > above.match->lastLine + 1;
    };
    if (llvm::all_of(chain, std::mem_fn(&CheckWithOutputMatch::holds)) &&
        std::ranges::adjacent_find(chain, hasGap) == chain.end())
      return std::nullopt;
    std::vector<CheckWithOutputMatch> unplaced;
    for (const CheckWithOutputMatch &step : chain)
      unplaced.push_back({step.check, step.check->kind()});
    CapturedValues earlier(block, steps.take_front(head));
    auto lookup = [&](unsigned variable) { return earlier.valueOf(variable); };
    OutputBetweenLabels later{block.checkList, output, block.range, lookup};
    const CheckWithOutputMatch *next =
        llvm::find_if(steps.drop_front(end),
                      [](const CheckWithOutputMatch &it) { return it.match; });
    if (next != steps.end())
      later.range.end = next->match->span.begin;

    CheckWithVariableValues query = earlier.queryFor(unplaced.front());
    for (std::optional<CheckMatch> match = chain.front().match; match;) {
      later.range.begin = output.line(match->lastLine).end + 1;
      if (later.range.begin >= later.range.end)
        break;
      match = query.find(later.range);
      if (match && placeUnchanged(later, unplaced))
        return match->line;
    }
    return std::nullopt;
  }

  /// Whether the check matches the label of a basic block, or a function's
  /// signature.
  bool opensBlock(const CheckWithOutputMatch &step) const {
    if (!step.match)
      return false;
    StringRef line = output.text(output.trimmedLine(step.match->line));
    return languages::isSignature(line) ||
           formats::splitAssemblyComment(line).first.ends_with(":");
  }

  /// Whether moving the check has put it below the check of another basic
  /// block's label.
  bool leavesItsBlock(const CheckWithOutputMatch &step) const {
    const CheckWithOutputMatch *oldLabel = nullptr;
    const CheckWithOutputMatch *newLabel = nullptr;
    for (const CheckWithOutputMatch &other : steps) {
      if (!opensBlock(other))
        continue;
      if (&other <= &step)
        newLabel = &other;
      if (other.check <= step.check &&
          (!oldLabel || other.check > oldLabel->check))
        oldLabel = &other;
    }
    return oldLabel != newLabel;
  }

  const OutputBetweenLabels &block;
  const IndexedOutput &output;
  ArrayRef<CheckWithOutputMatch> steps;
  CapturedValues values;
};

} // namespace

Error refuseLookalikes(const OutputBetweenLabels &block,
                       ArrayRef<CheckWithOutputMatch> steps) {
  return LookalikeLineFinder(block, steps).run();
}

} // namespace recheck::edits::mending
