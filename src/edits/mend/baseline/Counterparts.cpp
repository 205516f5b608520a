#include "Counterparts.h"
#include "../Tuning.h"
#include "../match/Similarity.h"
#include "LinePairs.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Sequence.h"
#include "recheck/support/Text.h"

#include <set>

namespace recheck::edits::mending {
namespace {

/// A line cut into tokens, with the offset of each in the output.
struct TokenizedOutputLine {
  TokenizedOutputLine(const IndexedOutput &output, size_t line)
      : output(output), span(output.line(line)),
        keys(tokenKeysOf(output.text(span))) {
    for (StringRef token : llvm::make_second_range(keys))
      starts.push_back(token.begin() - output.text().begin());
    starts.push_back(span.end);
  }

  const IndexedOutput &output;
  OutputSpan span;
  std::vector<std::pair<std::string, StringRef>> keys;
  std::vector<size_t> starts;
};

/// Diffs the tokens of an old and a new line of output, to find which part of
/// the new line replaces `matched`, the part of the old line that the check
/// covered. Sets `counterpart.certain` and `counterpart.widest`.
void followSpan(const TokenizedOutputLine &olds, OutputSpan matched,
                const TokenizedOutputLine &news,
                CounterpartInNewOutput &counterpart) {
  auto keysOf = [](const TokenizedOutputLine &row) {
    return llvm::to_vector_of<StringRef>(llvm::make_first_range(row.keys));
  };
  OutputSpan &widest = counterpart.widest = news.span;
  std::optional<OutputSpan> &certain = counterpart.certain;
  auto cutsWord = [text = olds.output.text()](OutputSpan stretch, size_t at) {
    return stretch.begin < at && at < stretch.end && isWordChar(text[at - 1]) &&
           isWordChar(text[at]);
  };
  auto follow = [&](OutputSpan was, OutputSpan is) {
    was = olds.output.trimmed(was);
    is = news.output.trimmed(is);
    if (was.size() == 0 || is.size() == 0)
      return;
    if (was.end <= matched.begin)
      widest.begin = is.end;
    else if (was.begin >= matched.end)
      widest.end = std::min(widest.end, is.begin);
    else if (was.begin >= matched.begin && was.end <= matched.end)
      certain = {certain ? certain->begin : is.begin, is.end};
    if (olds.output.text(was) == news.output.text(is))
      return;
    if (cutsWord(was, matched.begin))
      counterpart.wordAtStart = is;
    if (cutsWord(was, matched.end))
      counterpart.wordAtEnd = is;
  };
  MatchedIndices done;
  auto followUpTo = [&](size_t oldEnd, size_t newEnd) {
    follow({olds.starts[done.oldIndex], olds.starts[oldEnd]},
           {news.starts[done.newIndex], news.starts[newEnd]});
    done = {oldEnd, newEnd};
  };
  for (auto [oldAt, newAt] : commonSubsequence(keysOf(olds), keysOf(news))) {
    // Skip the blanks that the diff has paired. They match by chance, and must
    // not split a stretch of changed tokens.
    if (isBlank(olds.keys[oldAt].second.front()))
      continue;
    followUpTo(oldAt, newAt);
    followUpTo(oldAt + 1, newAt + 1);
  }
  followUpTo(olds.keys.size(), news.keys.size());
}

OutputLineRange linesOf(const IndexedOutput &output, OutputSpan range) {
  return {output, output.lineOf(range.begin), output.lineOf(range.end)};
}

/// Records that the check `step`, which matched the old output at `was`,
/// belongs on `line` of the new output. The check also gets a provisional match
/// there.
void pointAt(size_t line, const IndexedOutput &output, const CheckMatch &was,
             const IndexedOutput &baseline, CheckWithOutputMatch &step) {
  CounterpartInNewOutput &counterpart =
      step.counterpart.emplace(CounterpartInNewOutput{line});
  followSpan({baseline, was.line}, was.span, {output, line}, counterpart);
  step.match = {counterpart.certain.value_or(counterpart.widest), line, line};
}

/// Whether the text that a check matched, `was`, has become several lines, of
/// which `line` is only one. That is so if `line` lacks the old first word, and
/// a new line beside it has a number or a long word that `line` lacks too. For
/// example, `.xword sym+16` may become `adrp x0, sym` and `add x0, x0, #16`.
bool isScattered(StringRef was, size_t line, const IndexedOutput &output,
                 const OldAndNewLinePairs &pairs) {
  constexpr size_t longWord = 4;
  constexpr size_t mostLinesAway = 16;
  auto tokensOn = [&](size_t first, size_t last) {
    return wordsAndMarksOf(
        output.text({output.line(first).begin, output.line(last).end}));
  };
  std::vector<StringRef> words = wordsAndMarksOf(was);
  std::erase_if(words,
                [](StringRef token) { return !isWordChar(token.front()); });
  std::vector<StringRef> own = tokensOn(line, line);
  if (words.empty() || llvm::is_contained(own, words.front()))
    return false;
  size_t first = line;
  while (first > 0 && line - first < mostLinesAway && pairs.isNew(first - 1))
    --first;
  size_t last = line;
  while (last - line < mostLinesAway && pairs.isNew(last + 1))
    ++last;
  std::vector<StringRef> nearby = tokensOn(first, last);
  return llvm::any_of(llvm::drop_begin(words), [&](StringRef word) {
    return word.size() >= (isNumber(word) ? 2 : longWord) &&
           !llvm::is_contained(own, word) && llvm::is_contained(nearby, word);
  });
}

std::vector<CheckWithOutputMatch>
findCounterparts(const OutputBetweenLabels &block,
                 const ChecksMatchedInBaseline &old,
                 const OldAndNewLinePairs &pairs) {
  auto isEmpty = [](const IndexedOutput &output, size_t line) {
    return line >= output.lineCount() || output.trimmedLine(line).size() == 0;
  };
  std::vector<CheckWithOutputMatch> steps = old.steps;
  for (CheckWithOutputMatch &step : steps) {
    std::optional<CheckMatch> was = std::exchange(step.match, std::nullopt);
    if (!was)
      continue;
    std::optional<size_t> line = pairs.counterpartOf(was->line);
    if (!line) {
      step.counterpart = {.isReplaced = pairs.isReplaced(was->line),
                          .hasSurvivingTwin =
                              pairs.hasSurvivingTwin(was->line)};
      continue;
    }
    pointAt(*line, block.output, *was, old.output, step);
    step.counterpart->isScattered =
        isScattered(old.output.text(was->span), *line, block.output, pairs);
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
bool findLostLines(const OutputBetweenLabels &block,
                   const ChecksMatchedInBaseline &old,
                   ArrayRef<CheckWithOutputMatch> aligned,
                   std::vector<CheckWithOutputMatch> &steps) {
  CapturedValues values(block, aligned);
  bool hasFound = false;
  for (auto [step, was] : llvm::zip_equal(steps, old.steps)) {
    if (!step.isGone() || !was.match)
      continue;
    CheckWithVariableValues query = values.queryFor(step);
    std::optional<CheckMatch> match = query.find(block.range);
    if (!match || query.find({match->span.end, block.range.end}) ||
        llvm::none_of(step.check->atoms,
                      std::mem_fn(&PatternToken::hasVariable)) ||
        llvm::any_of(aligned, [&](const CheckWithOutputMatch &other) {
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
std::vector<CheckMove> findNeededMoves(ArrayRef<CheckWithOutputMatch> steps) {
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
                            std::vector<CheckWithOutputMatch> steps) {
  if (std::vector<CheckMove> moves = findNeededMoves(steps); !moves.empty())
    steps = reorder(block, std::move(steps), std::move(moves));
  for (CheckWithOutputMatch &step : steps)
    step.lineLeftBehind.reset();
  return align(block, std::move(steps));
}

/// Whether the check matches only because its last word is the start of the
/// longer word that replaced it, as a check of `+0` matches `+0x6`.
bool endsInGrownWord(const CheckMatch &match,
                     const CounterpartInNewOutput &counterpart,
                     StringRef output) {
  size_t end = match.span.end;
  return counterpart.certain && end < counterpart.certain->end && end > 0 &&
         isWordChar(output[end - 1]) && isWordChar(output[end]);
}

/// Whether the pattern opens with text and a wildcard that also match at the
/// start of `text`, as `call {{.*}}` does in `call = tail call`.
bool openingAlsoMatches(ArrayRef<PatternToken> atoms, StringRef text) {
  for (const PatternToken &atom : atoms)
    if (!atom.isLiteral() || !text.consume_front(atom.text))
      return atom.spelling == "{{.*}}";
  return false;
}

/// Widens the match of an edited check, within `range`, to cover all the new
/// output that replaces the text it matched in the old output.
void coverCounterpart(ArrayRef<PatternToken> atoms, StringRef output,
                      const CounterpartInNewOutput &counterpart,
                      OutputSpan range, CheckMatch &match) {
  std::optional<OutputSpan> first = counterpart.certain;
  std::optional<OutputSpan> last = counterpart.certain;
  if (counterpart.wordAtStart && !match.atoms.front())
    first = counterpart.wordAtStart;
  if (counterpart.wordAtEnd && !match.atoms.back())
    last = counterpart.wordAtEnd;
  // A wildcard at an end of the pattern needs no text spelled out beside it.
  if (first && (!match.atoms.front() ||
                (atoms.front().isLiteral() &&
                 !openingAlsoMatches(atoms, output.substr(first->begin)))))
    match.span.begin = std::clamp(first->begin, range.begin, match.span.begin);
  if (last && (atoms.back().isLiteral() || !match.atoms.back()))
    match.span.end = std::clamp(last->end, match.span.end, range.end);
}

} // namespace

std::optional<CheckMatch>
matchAtCounterpart(const CheckWithVariableValues &query,
                   const CounterpartInNewOutput &counterpart, OutputSpan room,
                   size_t nextLine) {
  const IndexedOutput &output = query.output;
  if (!counterpart.line) {
    // The diff says that the check's line was replaced, but may have missed it.
    // So accept an unedited match above the next check's line.
    std::optional<CheckMatch> match = query.find(room);
    return counterpart.isReplaced && match && match->line < nextLine
               ? match
               : std::nullopt;
  }
  size_t line = *counterpart.line;
  for (size_t begin : {counterpart.widest.begin, room.begin})
    if (auto match =
            query.findOnLine(line, {std::max(begin, room.begin), room.end})) {
      if (query.check.atoms.empty() || !query.check.atoms.back().isLiteral() ||
          !endsInGrownWord(*match, counterpart, output.text()))
        return match;
      match->span.end = counterpart.certain->end;
      match->cost = tuning::editCost;
      return match;
    }

  // Prefer an unedited match on a line that differs from the diff's choice only
  // in its numbers, as in `%5` and `%6`. The diff cannot tell such lines apart,
  // but the check's variables can.
  if (std::optional<CheckMatch> twin = query.find(room);
      twin && twin->line < nextLine &&
      lineKeyOf(output.text(output.trimmedLine(twin->line))) ==
          lineKeyOf(output.text(output.trimmedLine(line))))
    return twin;

  OutputSpan range{std::max(counterpart.widest.begin, room.begin),
                   std::min(counterpart.widest.end, room.end)};
  if (range.begin >= range.end)
    return std::nullopt;
  std::optional<CheckMatch> match = fit(query, range);
  if (match)
    coverCounterpart(query.check.atoms, output.text(), counterpart, range,
                     *match);
  return match;
}

CheckAlignment alignByBaseline(const OutputBetweenLabels &block,
                               const ChecksMatchedInBaseline &old) {
  std::vector<size_t> checkedLines;
  for (const CheckWithOutputMatch &step : old.steps)
    if (step.match)
      checkedLines.push_back(step.match->line);
  std::vector<CheckWithOutputMatch> steps =
      findCounterparts(block, old,
                       {linesOf(old.output, old.range),
                        linesOf(block.output, block.range), checkedLines});
  CheckAlignment alignment = alignInOrder(block, steps);
  return findLostLines(block, old, alignment.steps, steps)
             ? alignInOrder(block, std::move(steps))
             : alignment;
}

} // namespace recheck::edits::mending
