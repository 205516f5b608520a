#include "Refusals.h"

#include "../Plan.h"
#include "../Tuning.h"
#include "../match/Similarity.h"
#include "recheck/languages/Items.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

/// The tokens of `name` in `@name`, if a check has that before any parenthesis.
/// Where a wildcard hides the `@`, as in `define {{.*}}D2Ev(`, they are those
/// from the wildcard to the parenthesis.
ArrayRef<PatternToken> symbolOf(const TokenizedCheck &check) {
  auto endsName = [](const PatternToken &atom) {
    return atom.text == "(" || atom.type == Type::Blank;
  };
  ArrayRef<PatternToken> atoms = check.atoms;
  ArrayRef<PatternToken> rest = atoms.drop_until(
      [](const PatternToken &atom) { return atom.text == "@"; });
  if (!rest.empty() || !languages::isSignature(check.directive.pattern))
    return rest.take_until(endsName);
  for (auto [index, atom] : llvm::enumerate(atoms)) {
    ArrayRef<PatternToken> name = atoms.drop_front(index).take_until(endsName);
    if (atom.type == Type::Regex && name.size() > 1 &&
        name.end() != atoms.end() && name.end()->text == "(")
      return name;
  }
  return {};
}

bool opensFunction(const TokenizedCheck &check) {
  return check.kind() == DirectiveKind::Label ||
         (languages::isSignature(check.directive.pattern) &&
          !symbolOf(check).empty());
}

/// Whether a check is left with none of its words. One word may give way to one
/// other.
bool losesAllWords(const CheckWithOutputMatch &step,
                   const IndexedOutput &output) {
  size_t words = 0;
  for (auto [atom, span] :
       llvm::zip_equal(step.check->atoms, step.match->atoms))
    if (atom.type == Type::Word || atom.hasVariable()) {
      if (span)
        return false;
      ++words;
    }
  return words > 1 ||
         (words == 1 &&
          StringRef(freshText(*step.match, output)).trim().contains(' '));
}

/// The span of output that replaces token `index` of the check, and the
/// adjacent tokens that no longer match either.
OutputSpan replacementOf(const CheckMatch &match, size_t index) {
  OutputSpan gap = match.span;
  for (auto [other, span] : llvm::enumerate(match.atoms))
    if (span && other < index)
      gap.begin = span->end;
    else if (span)
      gap.end = std::min(gap.end, span->begin);
  return {gap.begin, std::max(gap.begin, gap.end)};
}

/// Whether the edit unsafely removes a word that touches a regex, such as
/// `D2Ev` in `@{{.*}}D2Ev(`. That word is all that identifies the name. So it
/// may only be replaced by another word, and only if a baseline or a `-NEXT`
/// shows that the line is the right one. A number may always replace another,
/// as in `align 4{{.*}}`.
bool losesTextBesideWildcard(const CheckWithOutputMatch &step,
                             const IndexedOutput &output) {
  ArrayRef<PatternToken> atoms = step.check->atoms;
  auto isWildcard = [&](size_t index) {
    return index < atoms.size() && atoms[index].type == Type::Regex &&
           !atoms[index].isAnchor() && step.match->atoms[index];
  };
  bool isLineCertain = step.counterpart || isChained(step.kind);
  for (auto [index, atom] : llvm::enumerate(atoms)) {
    if (atom.type != Type::Word || step.match->atoms[index] ||
        !(isWildcard(index - 1) || isWildcard(index + 1)))
      continue;
    StringRef replacement = output.text(replacementOf(*step.match, index));
    bool areNumbers =
        consistsOf(atom.text, isDigit) && consistsOf(replacement, isDigit);
    if (llvm::none_of(replacement, isWordChar) ||
        !(isLineCertain || areNumbers))
      return true;
  }
  return false;
}

/// Whether the use of a captured number has lost the text in front of it, while
/// the edit would spell out the same number elsewhere in the line. If `HI` is
/// 1, the `v[[HI]]` of a check could be either operand of `v[0:1], v[0:1]`.
bool isUseAmbiguous(const CheckWithOutputMatch &step,
                    const IndexedOutput &output) {
  ArrayRef<std::optional<OutputSpan>> spans = step.match->atoms;
  std::string fresh = freshText(*step.match, output);
  std::vector<StringRef> freshTokens = wordsAndMarksOf(fresh);
  for (auto [index, atom] : llvm::enumerate(step.check->atoms)) {
    if (index == 0 || !atom.hasVariable() || atom.defines || !spans[index] ||
        (spans[index - 1] && spans[index - 1]->end == spans[index]->begin))
      continue;
    StringRef value = output.text(*spans[index]);
    if (consistsOf(value, isDigit) && llvm::is_contained(freshTokens, value))
      return true;
  }
  return false;
}

/// Looks for edits in a block's alignment that only a person can judge.
class UnsafeEditFinder {
public:
  UnsafeEditFinder(const OutputBetweenLabels &block,
                   ArrayRef<CheckWithOutputMatch> steps)
      : block(block), output(block.output), steps(steps), values(block, steps),
        starts(steps.size(), block.range.begin),
        ends(steps.size(), block.range.end) {
    size_t reached = block.range.begin;
    size_t groupStart = reached;
    for (auto [index, step] : llvm::enumerate(steps)) {
      starts[index] = step.kind == DirectiveKind::Dag ? groupStart : reached;
      if (step.match) {
        reached = std::max(reached, step.match->span.end);
        claimed.insert(step.match->line);
      }
      if (step.kind != DirectiveKind::Dag)
        groupStart = reached;
    }
    reached = block.range.end;
    for (size_t index = steps.size(); index-- > 0;) {
      ends[index] = std::max(reached, starts[index]);
      if (steps[index].match && steps[index].kind != DirectiveKind::Dag)
        reached = steps[index].match->span.begin;
    }
  }

  Error run() const {
    constexpr size_t fewChecks = 4;
    size_t gone =
        llvm::count_if(steps, std::mem_fn(&CheckWithOutputMatch::isGone));
    if (gone > fewChecks && 3 * gone > 2 * steps.size())
      return refuse(
          llvm::find_if(steps, std::mem_fn(&CheckWithOutputMatch::isGone)) -
              steps.begin(),
          "the lines of most checks here are gone");
    for (auto [index, step] : llvm::enumerate(steps)) {
      if (step.match && step.lineLeftBehind &&
          !claimed.contains(*step.lineLeftBehind))
        return refuseTie(step, *step.lineLeftBehind,
                         "; it matches one only if it moves past other checks");
      if (isTooFarOn(index))
        return refuse(
            index,
            "this check no longer follows the one before it, or anything near");
      if (step.kind == DirectiveKind::Not) {
        if (Error error = examineNot(index))
          return error;
      } else if (!step.holds()) {
        if (Error error = step.match ? examineEdit(index) : examineLoss(index))
          return error;
      }
    }
    return Error::success();
  }

private:
  OutputSpan roomOf(size_t index) const { return {starts[index], ends[index]}; }

  Error refuse(size_t index, StringRef reason) const {
    const CheckWithOutputMatch &step = steps[index];
    std::vector<size_t> lines =
        step.match ? std::vector{step.match->line}
                   : nearestLine(values.queryFor(step), block.range);
    return leaveToPerson(*step.check, reason, output, lines);
  }

  Error refuseTie(const CheckWithOutputMatch &step, size_t rival,
                  StringRef detail = "") const {
    return leaveToPerson(
        *step.check,
        "this check could be meant for either of two lines" + detail.str(),
        output,
        {std::min(rival, step.match->line), std::max(rival, step.match->line)});
  }

  const CheckWithOutputMatch *matchedNeighbour(size_t index,
                                               int direction) const {
    for (index += direction; index < steps.size(); index += direction)
      if (steps[index].match)
        return &steps[index];
    return nullptr;
  }

  /// The matched check that was next to check `index` in the old test, if a
  /// move has put another check there. A `-DAG` does not count, since it has no
  /// fixed place.
  const CheckWithOutputMatch *formerNeighbour(size_t index,
                                              int direction) const {
    if (!hasMoves)
      return nullptr;
    const CheckWithOutputMatch *nearest = nullptr;
    auto distanceOf = [&](const CheckWithOutputMatch &step) {
      return (step.check - steps[index].check) * direction;
    };
    for (const CheckWithOutputMatch &step : steps)
      if (step.match && distanceOf(step) > 0 &&
          (!nearest || distanceOf(step) < distanceOf(*nearest)))
        nearest = &step;
    const CheckWithOutputMatch *present = matchedNeighbour(index, direction);
    return nearest && nearest->kind != DirectiveKind::Dag &&
                   (!present || present->check != nearest->check)
               ? nearest
               : nullptr;
  }

  /// Whether a `-NEXT` has matched too far down. Many lines are added to a
  /// chain only if enough of its checks match after them to show that it is the
  /// same code.
  bool isTooFarOn(size_t index) const {
    constexpr size_t fewLines = 8;
    if (!steps[index].match || !isChained(steps[index].kind))
      return false;
    size_t added = steps[index].match->line - output.lineOf(starts[index]);
    constexpr size_t manyLines = 64;
    size_t allowed = steps[index].counterpart ? manyLines : fewLines;
    for (; index < steps.size() && isChained(steps[index].kind) &&
           allowed < added;
         ++index)
      allowed += steps[index].holds() ? 2 : 0;
    return added > allowed;
  }

  /// Fails if the output has what the `-NOT` at `index` forbids. It must not
  /// pass merely because an edited check beside it now takes in that text.
  Error examineNot(size_t index) const {
    CheckWithVariableValues query = values.queryFor(steps[index]);
    for (auto [atom, text] : llvm::zip_equal(query.check.atoms, query.texts))
      if (atom.hasVariable() && !text)
        return Error::success();
    OutputSpan range = roomOf(index);
    const CheckWithOutputMatch *before = matchedNeighbour(index, -1);
    const CheckWithOutputMatch *after = matchedNeighbour(index, 1);
    if (after)
      range.end = std::clamp(after->match->span.begin, range.begin, range.end);
    // Also search up to the `-NOT`'s former neighbours. A check that has been
    // moved next to the `-NOT` must not shrink the range that it guards.
    if (const CheckWithOutputMatch *old = formerNeighbour(index, -1))
      range.begin = std::min(range.begin, old->match->span.end);
    if (const CheckWithOutputMatch *old = formerNeighbour(index, 1))
      range.end = std::max(range.end, old->match->span.begin);
    std::optional<CheckMatch> found = query.find(range);
    for (const CheckWithOutputMatch *step : {before, after}) {
      if (found || !step || step->match->isExact())
        continue;
      found = query.find(step->match->span);
      if (found && isKept(*step->match, found->span))
        found.reset();
    }
    if (!found)
      return Error::success();
    return leaveToPerson(query.check, "the output has what this check forbids",
                         output, found->line);
  }

  /// Whether a token of the check's old pattern matches the start of `span`, so
  /// that the edit did not add that text.
  static bool isKept(const CheckMatch &match, OutputSpan span) {
    return llvm::any_of(match.atoms, [&](std::optional<OutputSpan> atom) {
      return atom && atom->begin <= span.begin && span.begin < atom->end;
    });
  }

  Error examineEdit(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    if (!keepsFunctionName(step, output))
      return refuse(index, "the output no longer has this function");
    if (losesTextBetweenWildcards(step))
      return refuse(index, "what it looks for between its wildcards is gone");
    if (losesTextBesideWildcard(step, output))
      return refuse(index, "what it spells out beside a wildcard is gone");
    if (isUseAmbiguous(step, output))
      return refuse(index,
                    "the value of a variable fits two places in its line");
    const CheckWithOutputMatch *next = matchedNeighbour(index, 1);
    // In the middle of a `-NEXT` chain, all of the new lines get checks.
    if (step.counterpart && step.counterpart->isScattered &&
        !(isChained(step.kind) && next && isChained(next->kind)))
      return refuse(index, "what it spells out is now on several lines");
    // The baseline has shown which line is the check's. Refuse only if the
    // check loses all its words, is not tied to the previous match as a `-NEXT`
    // is, and covers just a part of the line. A check of a whole line is about
    // that line, whatever it has become.
    if (step.counterpart)
      return isChained(step.kind) || !losesAllWords(step, output) ||
                     output.trimmed(step.match->span).size() ==
                         output.trimmedLine(step.match->line).size()
                 ? Error::success()
                 : refuse(index, "its line has none of its words any more");
    if (startsInsideWord(*step.match, output) && !step.check->atoms.empty() &&
        step.check->atoms.front().type == Type::Word)
      return refuse(index, "its first word is now only the end of another");
    if (isChained(step.kind) ||
        (next && isChained(next->kind) &&
         next->match->line <= step.match->line + 1 &&
         next->match->similarity > tuning::closelySimilar))
      return Error::success();
    CheckWithVariableValues query = values.queryFor(step);
    OutputSpan room = roomOf(index);
    auto hasWord = [&](StringRef word) { return isOnFreeLine(word, index); };
    if (!isConvincing(step, query, {countFreeLines(room), hasWord}))
      return refuse(index, "no line of the output is enough like this check");
    for (size_t line : similarLines(query, room, 8)) {
      OutputSpan whole = output.line(line);
      // If the check's line of output was split in two, the other half does not
      // make the choice of line ambiguous.
      bool isOtherHalf = line == step.match->line + 1
                             ? endsOnLineAfter(output, step)
                             : line + 1 == step.match->line &&
                                   startsOnLineBefore(output, step);
      if (isOtherHalf || claimed.contains(line) || whole.begin < room.begin ||
          whole.end > room.end)
        continue;
      std::optional<CheckMatch> rival =
          fit(query, whole, step.match->similarity - tuning::rivalMargin);
      if (rival &&
          rival->distance < step.match->distance + tuning::tieDistance &&
          freshText(*rival, output) != freshText(*step.match, output))
        return refuseTie(step, line);
    }
    return Error::success();
  }

  /// Whether an unchecked line that the check at `index` could match instead
  /// has `word`. The word must end both that line and the chosen one, or
  /// neither.
  bool isOnFreeLine(StringRef word, size_t index) const {
    auto endsWithWord = [&](size_t line) {
      return output.text(output.trimmedLine(line)).ends_with(word);
    };
    size_t last = output.lineOf(ends[index]);
    return llvm::any_of(
        output.linesWith(word, output.lineOf(starts[index]) + 1).take_front(8),
        [&](size_t line) {
          return line < last && !claimed.contains(line) &&
                 endsWithWord(line) == endsWithWord(steps[index].match->line);
        });
  }

  /// Whether text that has a wildcard on each side loses most of its words, and
  /// gains others. Any part of the line could pass for its replacement.
  bool losesTextBetweenWildcards(const CheckWithOutputMatch &step) const {
    ArrayRef<PatternToken> atoms = step.check->atoms;
    ArrayRef<std::optional<OutputSpan>> spans = step.match->atoms;
    std::optional<size_t> start;
    size_t kept = 0;
    size_t lost = 0;
    size_t keptSize = 0;
    for (auto [index, atom] : llvm::enumerate(atoms)) {
      if (atom.spelling != "{{.*}}" || !spans[index]) {
        (spans[index] ? kept : lost) +=
            atom.type == Type::Word ? atom.text.size() : 0;
        keptSize += spans[index] ? spans[index]->size() : 0;
        continue;
      }
      if (start && lost > kept && spans[index]->begin > *start + keptSize &&
          index + 1 == atoms.size())
        return true;
      start = spans[index]->end;
      kept = lost = keptSize = 0;
    }
    return false;
  }

  /// The lines with text that lie wholly in `room` and have no check.
  size_t countFreeLines(OutputSpan room) const {
    size_t count = 0;
    for (size_t line = output.lineOf(room.begin);
         line <= output.lineOf(room.end) && count < 100; ++line) {
      OutputSpan span = output.trimmedLine(line);
      count += span.size() > 0 && span.begin >= room.begin &&
               span.end <= room.end && !claimed.contains(line);
    }
    return count;
  }

  bool isLastOfParagraph(size_t line) const {
    return line + 1 < output.lineCount() && !claimed.contains(line) &&
           llvm::any_of(output.text(output.line(line)), isWordChar) &&
           (claimed.contains(line + 1) ||
            llvm::none_of(output.text(output.line(line + 1)), isWordChar));
  }

  Error examineLoss(size_t index) const {
    const CheckWithOutputMatch &step = steps[index];
    if (opensFunction(*step.check))
      return refuse(index, "the output no longer has this function");
    if (isMessage(step.check->directive.pattern))
      return refuse(index, "the output no longer has this message");
    const CheckWithOutputMatch *before = matchedNeighbour(index, -1);
    const CheckWithOutputMatch *after = matchedNeighbour(index, 1);
    if (after && isChained(after->kind))
      return Error::success();
    if (!before && !after)
      return refuse(index, "its line is gone, and no check would be left here");
    if (step.counterpart && !step.counterpart->line &&
        !step.counterpart->isReplaced)
      return Error::success();
    // Refuse to drop the check if there are unchecked lines at its place, since
    // one may be its new form. A check at the end of a `-NEXT` chain may still
    // be dropped, unless exactly one line stands in its place.
    size_t free = countFreeLines(roomOf(index));
    if (free > 0 && (!before || !isChained(step.kind) ||
                     isLastOfParagraph(before->match->lastLine + 1)))
      return refuse(
          index, step.check->directive.count > 1
                     ? "it finds too few lines, and other output may stand for "
                       "the rest"
                     : "its line is gone, and other output may stand for it");
    return Error::success();
  }

  const OutputBetweenLabels &block;
  const IndexedOutput &output;
  ArrayRef<CheckWithOutputMatch> steps;
  CapturedValues values;
  bool hasMoves =
      !std::ranges::is_sorted(steps, {}, &CheckWithOutputMatch::check);
  /// For each check, the range of output that the checks around it leave for
  /// it.
  std::vector<size_t> starts;
  std::vector<size_t> ends;
  llvm::DenseSet<size_t> claimed;
};

} // namespace

Error refuseUnsafeAlignment(const OutputBetweenLabels &block,
                            ArrayRef<CheckWithOutputMatch> steps) {
  if (Error error = UnsafeEditFinder(block, steps).run())
    return error;
  return refuseLookalikes(block, steps);
}

bool keepsFunctionName(const CheckWithOutputMatch &step,
                       const IndexedOutput &output) {
  ArrayRef<PatternToken> name = symbolOf(*step.check);
  if (name.empty() || !opensFunction(*step.check))
    return true;
  size_t first = name.begin() - step.check->atoms.data();
  ArrayRef<std::optional<OutputSpan>> spans =
      ArrayRef(step.match->atoms).slice(first, name.size());
  for (auto [index, span] : llvm::enumerate(spans))
    if (!span || (index > 0 && spans[index - 1]->end != span->begin))
      return false;
  // The name must end here too: a check of `@f(` must not become one of
  // `@f.cold(`.
  StringRef after = output.text().substr(spans.back()->end, 1);
  return first + name.size() == step.check->atoms.size() || after.empty() ||
         !(isWordChar(after.front()) || after == ".");
}

} // namespace recheck::edits::mending
