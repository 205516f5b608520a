#include "WithinLine.h"
#include "../Tuning.h"
#include "../match/Similarity.h"
#include "LinePairs.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {
namespace {

/// A line cut into tokens, with the offset of each in the output.
struct TokenRow {
  TokenRow(const IndexedOutput &output, size_t line)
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

/// A token of an old line that is still there, or a run of changed tokens.
struct Stretch {
  OutputSpan was;
  OutputSpan is;
};

/// A diff of the tokens of two lines. It leaves out blanks, and new tokens that
/// replace nothing.
std::vector<Stretch> diffTokens(const TokenRow &olds, const TokenRow &news) {
  auto keysOf = [](const TokenRow &row) {
    return llvm::to_vector_of<StringRef>(llvm::make_first_range(row.keys));
  };
  std::vector<Stretch> stretches;
  MatchedIndices done;
  auto addUpTo = [&](size_t oldEnd, size_t newEnd) {
    Stretch stretch{
        olds.output.trimmed({olds.starts[done.oldIndex], olds.starts[oldEnd]}),
        news.output.trimmed({news.starts[done.newIndex], news.starts[newEnd]})};
    if (stretch.was.size() > 0 && stretch.is.size() > 0)
      stretches.push_back(stretch);
    done = {oldEnd, newEnd};
  };
  for (auto [oldAt, newAt] : commonSubsequence(keysOf(olds), keysOf(news))) {
    // Skip the blanks that the diff has paired. They match by chance, and must
    // not split a stretch of changed tokens.
    if (isBlank(olds.keys[oldAt].second.front()))
      continue;
    addUpTo(oldAt, newAt);
    addUpTo(oldAt + 1, newAt + 1);
  }
  addUpTo(olds.keys.size(), news.keys.size());
  return stretches;
}

/// Sets the two spans of `counterpart`. `matched` is the part of the old line
/// that the check covered.
void followSpan(ArrayRef<Stretch> stretches, OutputSpan matched,
                CounterpartInNewOutput &counterpart) {
  OutputSpan &widest = counterpart.widest;
  std::optional<OutputSpan> &certain = counterpart.certain;
  for (auto [was, is] : stretches)
    if (was.end <= matched.begin)
      widest.begin = is.end;
    else if (was.begin >= matched.end)
      widest.end = std::min(widest.end, is.begin);
    else if (was.begin >= matched.begin && was.end <= matched.end)
      certain = {certain ? certain->begin : is.begin, is.end};
}

bool cutsWord(StringRef text, size_t at) {
  return at > 0 && at < text.size() && isWordChar(text[at - 1]) &&
         isWordChar(text[at]);
}

/// Where the place `cut` within the word `was` is in the word `is`, if the
/// characters on one side of that place are in `is` just once.
std::optional<size_t> followCut(StringRef was, size_t cut, StringRef is) {
  constexpr size_t context = 3;
  StringRef after = was.substr(cut, context);
  StringRef before = was.take_front(cut).take_back(context);
  if (after.size() == context && is.count(after) == 1)
    return is.find(after);
  if (before.size() == context && is.count(before) == 1)
    return is.find(before) + context;
  return std::nullopt;
}

/// Finds where the text that a check spelled out starts or ends in the new
/// line, given the offset `at` where it did in the old one.
std::optional<size_t> followBorder(ArrayRef<Stretch> stretches, size_t at,
                                   bool isStart, const IndexedOutput &baseline,
                                   const IndexedOutput &output) {
  const Stretch *stretch =
      llvm::partition_point(stretches, [&](const Stretch &it) {
        return isStart ? it.was.end <= at : it.was.begin < at;
      });
  if (stretch == (isStart ? stretches.end() : stretches.begin()))
    return std::nullopt;
  auto [was, is] = isStart ? *stretch : *std::prev(stretch);
  size_t edge = isStart ? is.begin : is.end;
  if (at == (isStart ? was.begin : was.end))
    return edge;
  // The check spelled out the blank beside the stretch too.
  if (at == (isStart ? was.begin - 1 : was.end + 1) && edge > 0 &&
      output.text().substr(isStart ? edge - 1 : edge).starts_with(" "))
    return isStart ? edge - 1 : edge + 1;
  if (at < was.begin || at > was.end)
    return std::nullopt;
  StringRef text = output.text(is);
  if (cutsWord(baseline.text(), at)) {
    std::optional<size_t> cut =
        followCut(baseline.text(was), at - was.begin, text);
    return cut ? is.begin + *cut : edge;
  }
  return consistsOf(text, isWordChar) ? std::optional(edge) : std::nullopt;
}

/// Whether the check matches only because its last word is the start of the
/// longer word that replaced it, as a check of `+0` matches `+0x6`.
bool endsInGrownWord(const CheckMatch &match,
                     const CounterpartInNewOutput &counterpart,
                     StringRef output) {
  size_t end = match.span.end;
  return counterpart.certain && end < counterpart.certain->end &&
         cutsWord(output, end);
}

/// Moves the ends of each wildcard that is beside lost tokens, so that the
/// check spells out just what has replaced them. The cheapest edit would rather
/// let the wildcard take that text, or leave it none of its own.
void boundWildcards(const CheckWithValues &query,
                    const CounterpartInNewOutput &counterpart,
                    CheckMatch &match) {
  ArrayRef<PatternToken> atoms = query.check.atoms;
  std::vector<std::optional<OutputSpan>> &spans = match.atoms;
  auto isWildcard = [&](size_t index) {
    return index < atoms.size() && spans[index] && !atoms[index].isAnchor() &&
           atoms[index].type == PatternToken::Type::Regex;
  };
  StringRef text = query.output.text();
  for (size_t first = 0, end = 0; first < atoms.size(); first = end + 1) {
    // A run of literal tokens, which is spelled anew if any of them is lost.
    for (end = first; end < atoms.size() && atoms[end].isLiteral();)
      ++end;
    if (first == end ||
        !llvm::is_contained(ArrayRef(spans).slice(first, end - first),
                            std::nullopt))
      continue;
    std::optional<size_t> start = counterpart.atoms[first].start;
    std::optional<size_t> stop = counterpart.atoms[end - 1].end;
    if (start && stop && *start >= *stop)
      continue;
    auto resize = [&](size_t index, OutputSpan span) {
      const PatternRegex &regex = *atoms[index].wildcard;
      if (regex.longest(text, span.begin) < span.end ||
          !regex.matches(text, span))
        return;
      // Only tokens of this run may give way to the wildcard.
      for (auto [other, taken] : llvm::enumerate(spans))
        if (taken && other != index && (other < first || other >= end) &&
            (other < index ? taken->end > span.begin : taken->begin < span.end))
          return;
      for (size_t other = first; other < end; ++other)
        if (spans[other] && (other < index ? spans[other]->end > span.begin
                                           : spans[other]->begin < span.end))
          spans[other].reset();
      spans[index] = span;
      match.span = {std::min(match.span.begin, span.begin),
                    std::max(match.span.end, span.end)};
    };
    if (start && isWildcard(first - 1))
      resize(first - 1, {std::min(spans[first - 1]->begin, *start), *start});
    if (stop && isWildcard(end))
      resize(end, {*stop, std::max(spans[end]->end, *stop)});
  }
}

/// Widens the match of an edited check, within `range`, to cover all the new
/// output that replaces the text it matched in the old output.
void coverCounterpart(ArrayRef<PatternToken> atoms,
                      const CounterpartInNewOutput &counterpart,
                      OutputSpan range, CheckMatch &match) {
  // A wildcard at an end of the pattern needs no text spelled out beside it.
  if (std::optional<OutputSpan> certain = counterpart.certain) {
    if (atoms.front().isLiteral() || !match.atoms.front())
      match.span.begin =
          std::clamp(certain->begin, range.begin, match.span.begin);
    if (atoms.back().isLiteral() || !match.atoms.back())
      match.span.end = std::clamp(certain->end, match.span.end, range.end);
  }
  // The check may have covered only a part of its first or last word, as
  // `{{.*}}lambda5` does of a mangled name.
  OutputSpan kept{range.end, range.begin};
  for (std::optional<OutputSpan> span : match.atoms)
    if (span)
      kept = {std::min(kept.begin, span->begin), span->end};
  auto [start, end] =
      std::pair(counterpart.atoms.front().start, counterpart.atoms.back().end);
  if (start && end && *start >= *end)
    return;
  if (start && !match.atoms.front() && counterpart.startsInWord)
    match.span.begin = std::max(range.begin, std::min(*start, kept.begin));
  if (end && !match.atoms.back() && counterpart.endsInWord)
    match.span.end = std::min(range.end, std::max(*end, kept.end));
}

} // namespace

CounterpartInNewOutput followWithinLine(const CheckMatch &was,
                                        const IndexedOutput &baseline,
                                        size_t line,
                                        const IndexedOutput &output) {
  CounterpartInNewOutput counterpart{line};
  std::vector<Stretch> stretches =
      diffTokens({baseline, was.line}, {output, line});
  counterpart.widest = output.line(line);
  followSpan(stretches, was.span, counterpart);
  for (std::optional<OutputSpan> span : was.atoms)
    counterpart.atoms.push_back(
        {span ? followBorder(stretches, span->begin, true, baseline, output)
              : std::nullopt,
         span ? followBorder(stretches, span->end, false, baseline, output)
              : std::nullopt});
  counterpart.startsInWord = cutsWord(baseline.text(), was.span.begin);
  counterpart.endsInWord = cutsWord(baseline.text(), was.span.end);
  return counterpart;
}

std::optional<CheckMatch>
matchAtCounterpart(const CheckWithValues &query,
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
      llvm::any_of(query.check.atoms,
                   std::mem_fn(&PatternToken::hasVariable)) &&
      lineKeyOf(output.text(output.trimmedLine(twin->line))) ==
          lineKeyOf(output.text(output.trimmedLine(line))))
    return twin;

  OutputSpan range{std::max(counterpart.widest.begin, room.begin),
                   std::min(counterpart.widest.end, room.end)};
  if (range.begin >= range.end)
    return std::nullopt;
  std::optional<CheckMatch> match = fit(query, range);
  if (match) {
    boundWildcards(query, counterpart, *match);
    coverCounterpart(query.check.atoms, counterpart, range, *match);
  }
  return match;
}

} // namespace recheck::edits::mending
