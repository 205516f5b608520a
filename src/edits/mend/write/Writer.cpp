// Decides which checks a block gets, and in which order. Patterns.cpp spells
// the pattern of each.
#include "Writer.h"

#include "../align/Align.h"
#include "../read/Operands.h"
#include "Spelling.h"

#include "recheck/support/Text.h"

namespace recheck::edits::mending {

PatternWriter::PatternWriter(const TokenizedCheckList &checkList,
                             const IndexedOutput &output, CaptureNamer &namer)
    : checkList(checkList), output(output), namer(namer), style(checkList),
      captures(output, checkList.call.enableVarScope) {
  for (const CheckVariable &variable : checkList.variables)
    values.push_back(variable.preset);
}

std::optional<StringRef> PatternWriter::valueOf(unsigned variable) const {
  return values[variable];
}

Error PatternWriter::write(OutputSpan blockRange,
                           ArrayRef<CheckWithOutputMatch> steps) {
  range = blockRange;
  end = range.begin;
  previous = nullptr;
  firstPlanned = plan.size();
  placed.clear();
  captures.startBlock();
  for (const CheckWithOutputMatch &step : steps)
    if (step.match && step.kind != DirectiveKind::Empty)
      for (auto [atom, span] :
           llvm::zip_equal(step.check->atoms, step.match->atoms))
        if (atom.defines && span)
          placed.insert(atom.variable);
  for (const CheckWithOutputMatch &step : steps) {
    if (step.isGone())
      continue;
    const CheckWithOutputMatch *next = std::find_if_not(
        &step + 1, steps.end(), std::mem_fn(&CheckWithOutputMatch::isGone));
    // New checks may be added below this one only for lines of output above
    // `nextLine`, where the next check matches. None may be added before a
    // `-NOT`, which guards those lines, or before a `-NEXT` or `-SAME`.
    size_t nextLine = output.lineOf(range.end);
    if (next != steps.end())
      nextLine = next->match && !isChained(next->kind) ? next->match->line : 0;
    if (Error error = writeStep(step, nextLine))
      return error;
  }
  return Error::success();
}

Error PatternWriter::writeStep(const CheckWithOutputMatch &step,
                               size_t nextLine) {
  const TokenizedCheck &check = *step.check;
  PlannedMendedCheck planned{
      check.line, step.moved, wordingOf(check.directive), {end, end}};
  planned.wording.kind = step.kind;
  planned.wording.count = 1;
  if (!step.match) {
    add(std::move(planned));
    return Error::success();
  }
  testLine = check.line;
  ownNames.clear();
  newCaptures = 0;
  if (step.kind == DirectiveKind::Next || step.kind == DirectiveKind::Empty)
    addLinesAbove(step);
  literal = check.directive.literal;
  inLabel = step.kind == DirectiveKind::Label;
  isVouchedFor = step.counterpart.has_value();
  if (step.kind != DirectiveKind::Empty)
    if (Error error = reword(step).moveInto(planned.wording.pattern))
      return error;
  planned.span = step.match->span;
  planned.isVouchedFor = isVouchedFor;
  planned.abandoned = std::exchange(abandoned, {});
  // Some tests check a list with one `-SAME: {{^}}` for each item. If a new
  // item comes before this check's, give it a check of its own and leave this
  // one as it is.
  StringRef pattern = planned.wording.pattern;
  if (StringRef old = check.directive.pattern;
      step.kind == DirectiveKind::Same && old.consume_front("{{^}}") &&
      pattern.starts_with("{{^}}") && pattern.consume_back(old) &&
      pattern != "{{^}}" && !pattern.ends_with(" ")) {
    add({.wording = {DirectiveKind::Same, 1, false, pattern.str()},
         .span = planned.span});
    planned.wording.pattern = check.directive.pattern;
  }
  // If one line of output has been split into two, both get a check.
  size_t line = step.match->line;
  bool isFree = step.kind == DirectiveKind::Plain && !step.match->isExact();
  if (isFree && line > 0 && output.line(line - 1).begin >= end &&
      startsOnLineBefore(output, step)) {
    add(newCheck(line - 1, step.kind, nullptr));
    planned.wording.kind = DirectiveKind::Next;
  }
  add(std::move(planned));
  if (isFree && line + 1 < nextLine && endsOnLineAfter(output, step))
    add(newCheck(line + 1, DirectiveKind::Next, nullptr));
  // If a `-NEXT` chain ran to the end of a paragraph of output, extend it over
  // the lines that were added there.
  if (step.counterpart && step.kind == DirectiveKind::Next)
    for (size_t below = line + 1;
         below <= line + step.counterpart->appendedLines && below < nextLine;
         ++below)
      add(newCheck(below, DirectiveKind::Next, &*step.match));
  end = std::max(end, step.match->span.end);
  previous = &*step.match;
  return Error::success();
}

/// Checks the new lines between the previous match and that of `step`. If the
/// author has pasted output with its columns, as is usual for YAML, the new
/// checks keep theirs.
void PatternWriter::addLinesAbove(const CheckWithOutputMatch &step) {
  StringRef pattern = step.check->directive.pattern;
  keepsColumns = !checkList.call.strictWhitespace && pattern.contains("  ") &&
                 pattern == output.printedLine(step.match->line).trim();
  auto indentAt = [&](size_t line) {
    return indentOf(output.printedLine(line)).size();
  };
  for (size_t line = output.lineOf(end) + 1; line < step.match->line; ++line) {
    PlannedMendedCheck added =
        newCheck(line, DirectiveKind::Next, previous ? previous : &*step.match);
    if (keepsColumns && indentAt(line) > indentAt(step.match->line))
      added.wording.pattern.insert(
          0, indentAt(line) - indentAt(step.match->line), ' ');
    add(std::move(added));
  }
  keepsColumns = false;
}

/// Appends `planned` to the plan. The matches of a `-COUNT` come one by one,
/// and are joined into one check again here.
void PatternWriter::add(PlannedMendedCheck planned) {
  PlannedMendedCheck *last =
      plan.size() > firstPlanned ? &plan.back() : nullptr;
  if (last && last->wording.kind == DirectiveKind::Count &&
      last->wording.pattern == planned.wording.pattern &&
      (planned.origin == last->origin || planned.origin == 0)) {
    ++last->wording.count;
    last->span.end = planned.span.end;
    return;
  }
  if (last && planned.origin != 0 && planned.origin == last->origin)
    planned.origin = 0;
  plan.push_back(std::move(planned));
}

PlannedMendedCheck PatternWriter::newCheck(size_t line, DirectiveKind kind,
                                           const CheckMatch *neighbour) {
  if (output.line(line).size() == 0)
    return {.wording = {DirectiveKind::Empty}, .span = output.line(line)};
  OutputSpan span =
      checkList.call.strictWhitespace && checkList.call.matchFullLines
          ? output.line(line)
          : output.trimmedLine(line);
  if (span.size() == 0)
    return {.wording = {kind, 1, false, "{{^ +$}}"}, .span = output.line(line)};
  if (neighbour && !checkList.call.matchFullLines)
    span = trimLike(output, span, *neighbour);
  bool wasLiteral = std::exchange(literal, false);
  int wasMissing = missingUses;
  std::string pattern = spellGap({span});
  missingUses = wasMissing;
  literal = wasLiteral;
  return {.wording = {kind, 1, false, std::move(pattern)}, .span = span};
}

/// Adds a check for the line that gives `operand` its value, if the block has
/// such a line and no check for it yet.
bool PatternWriter::captureAtDefinition(OutputSpan operand) {
  size_t here = output.lineOf(operand.begin);
  StringRef name = output.text(operand);
  // Only SSA names are captured this way. A register is written many times, and
  // the test may be about which write counts.
  if (!name.starts_with("%"))
    return false;
  std::optional<size_t> line =
      here > 0 ? definingLine(output, name, here - 1) : std::nullopt;
  if (!line)
    line = firstMention(output, name, {range.begin, output.line(here).begin});
  if (!line || output.line(*line).begin < range.begin)
    return false;
  OutputSpan whole = output.line(*line);
  size_t position = plan.size();
  while (position > firstPlanned && plan[position - 1].span.end > whole.begin)
    if (plan[--position].span.overlaps(whole))
      return false;
  // A new check below a `-NOT` would shorten the range that the `-NOT` guards.
  if (position > firstPlanned &&
      plan[position - 1].wording.kind == DirectiveKind::Not)
    return false;
  bool amongDags = position < plan.size() &&
                   plan[position].wording.kind == DirectiveKind::Dag;
  toCapture = name;
  PlannedMendedCheck planned = newCheck(
      *line, amongDags ? DirectiveKind::Dag : DirectiveKind::Plain, nullptr);
  toCapture = "";
  plan.insert(plan.begin() + static_cast<ptrdiff_t>(position),
              std::move(planned));
  return useOf(name, here).has_value();
}

} // namespace recheck::edits::mending
