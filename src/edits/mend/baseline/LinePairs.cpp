// A diff in several passes, from the surest evidence to the least sure: lines
// that occur once on each side, equal lines between those, lines that have
// moved, and at last lines that are only similar.

#include "LinePairs.h"
#include "../Tuning.h"
#include "../match/Similarity.h"
#include "../read/CheckList.h"
#include "../read/Operands.h"

#include "recheck/formats/MachineSpecifics.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Sequence.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

namespace recheck::edits::mending {
namespace {

/// The most pairs of lines that are compared in one gap of the diff. A larger
/// gap is halved, since comparing all its lines takes too long.
constexpr size_t mostComparisons = 250'000;
/// The farthest move that the diff follows for a line that has duplicates, or
/// that has also changed.
constexpr size_t farthestMove = 40;

/// The distinct words of a line as the diff compares it, sorted, each with its
/// weight.
using WeightedWords = std::vector<std::pair<StringRef, float>>;

WeightedWords wordsOfKey(StringRef key) {
  WeightedWords words;
  for (bool isFirst = true; !key.empty();) {
    StringRef token = consumeWordOrMark(key);
    if (isBlank(token.front()))
      continue;
    bool isOpcode = llvm::isAlpha(token.front()) && !key.starts_with(" =") &&
                    std::exchange(isFirst, false);
    words.emplace_back(token, weightOf(token) +
                                  (isOpcode ? tuning::firstWordBonus : 0));
  }
  llvm::sort(words);
  return words;
}

/// The share of their weight that two lines have in common, from 0 to 1.
float shareInCommon(const WeightedWords &a, const WeightedWords &b) {
  float total = 0;
  float common = 0;
  for (float weight : llvm::make_second_range(
           llvm::concat<const WeightedWords::value_type>(a, b)))
    total += weight;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    int order = x->first.compare(y->first);
    common += order == 0 ? x->second + y->second : 0;
    x += order <= 0 ? 1 : 0;
    y += order >= 0 ? 1 : 0;
  }
  return total == 0 ? 0 : common / total;
}

std::vector<WeightedWords> wordsOfLines(ArrayRef<std::string> keys,
                                        ArrayRef<size_t> indices) {
  std::vector<WeightedWords> words;
  for (size_t index : indices)
    words.push_back(wordsOfKey(keys[index]));
  return words;
}

std::vector<std::string> keysOfLines(OutputLineRange range) {
  std::vector<std::string> keys;
  for (size_t line = range.first; line <= range.last; ++line)
    keys.push_back(
        lineKeyOf(range.output.text(range.output.trimmedLine(line))));
  return keys;
}

/// Appends to each line's key, the text by which the diff compares it, the keys
/// of the lines that define its numbered operands. That tells one `!9 = !{!10,
/// !10}` from another, by what `!10` is.
std::vector<std::string> withDefinitions(OutputLineRange range,
                                         ArrayRef<std::string> keys) {
  const IndexedOutput &output = range.output;
  // The first definition of each name, until a later line redefines it.
  llvm::StringMap<size_t> definitions;
  auto resultOf = [&](size_t index) {
    auto [name, rest] =
        output.text(output.trimmedLine(range.first + index)).split(" = ");
    return rest.empty() ? "" : name;
  };
  for (size_t index = keys.size(); index-- > 0;)
    definitions[resultOf(index)] = index;
  std::vector<std::string> longer = keys;
  for (auto [index, key] : llvm::enumerate(longer)) {
    definitions[resultOf(index)] = index;
    for (OutputSpan operand :
         operandsIn(output, output.line(range.first + index)))
      if (auto found = definitions.find(output.text(operand));
          found != definitions.end() && found->second != index)
        key += "\n" + keys[found->second];
  }
  return longer;
}

/// The operands of each line that has the form of a machine instruction, such
/// as the `g` of `bl g`. Other lines give an empty string.
std::vector<std::string> withoutOpcodes(ArrayRef<std::string> keys) {
  std::vector<std::string> operands;
  for (StringRef key : keys) {
    auto [opcode, rest] = key.split(' ');
    operands.emplace_back(
        consistsOf(opcode, llvm::isAlnum) && !rest.starts_with("=") ? rest
                                                                    : "");
  }
  return operands;
}

/// Whether two lines differ in nothing but numbers, as `Size: 4` and `Size:
/// 0x8`.
bool differOnlyInNumbers(StringRef a, StringRef b) {
  return std::ranges::equal(
      wordsAndMarksOf(a), wordsAndMarksOf(b), [](StringRef x, StringRef y) {
        return x == y || (isDigit(x.front()) && isDigit(y.front()));
      });
}

bool hasWordIn(StringRef key) { return llvm::any_of(key, isWordChar); }

/// The indices of the lines that the diff has not paired yet, grouped by the
/// text (`keys`) that it compares.
llvm::StringMap<std::vector<size_t>> groupUnpaired(ArrayRef<std::string> keys,
                                                   ArrayRef<size_t> partners) {
  llvm::StringMap<std::vector<size_t>> groups;
  for (auto [index, key] : llvm::enumerate(keys))
    if (partners[index] == SIZE_MAX && hasWordIn(key))
      groups[key].push_back(index);
  return groups;
}

/// The index in the new output at which the old line `oldIndex` is expected:
/// right below the partner of the nearest paired line above it.
size_t expectedPlace(ArrayRef<size_t> partners, size_t oldIndex) {
  for (size_t index = oldIndex; index-- > 0;)
    if (partners[index] != SIZE_MAX)
      return partners[index] + 1;
  return 0;
}

} // namespace

std::vector<std::pair<std::string, StringRef>> tokenKeysOf(StringRef line) {
  std::vector<std::pair<std::string, StringRef>> keys;
  for (bool inName = false; !line.empty();) {
    StringRef token = consumeWordOrMark(line);
    StringRef key = token;
    if (formats::isSurelyAddress(token))
      key = "0x";
    else if ((inName && isWordChar(token.front())) ||
             (keys.empty() && isDigit(token.front()) &&
              (line == ":" || line.starts_with(": ;"))))
      key = token.rtrim("0123456789");
    // A global's number is part of its name, as in `@test2`.
    inName = (isSigil(token.front()) && token != "@") ||
             (inName && (token == "." || isWordChar(token.front())));
    keys.emplace_back(key, token);
  }
  return keys;
}

std::string lineKeyOf(StringRef line) {
  return llvm::join(llvm::make_first_range(tokenKeysOf(line)), "");
}

OldAndNewLinePairs::OldAndNewLinePairs(OutputLineRange olds,
                                       OutputLineRange news,
                                       ArrayRef<size_t> checkedLines)
    : firstOld(olds.first), firstNew(news.first), oldKeys(keysOfLines(olds)),
      newKeys(keysOfLines(news)), oldPartners(oldKeys.size(), unpaired),
      newPartners(newKeys.size(), unpaired), replaced(oldKeys.size()),
      checked(oldKeys.size()) {
  for (size_t line : checkedLines)
    checked[line - firstOld] = true;
  pairUniqueLines(withDefinitions(olds, oldKeys),
                  withDefinitions(news, newKeys));
  pairUniqueLines(oldKeys, newKeys);
  repairShiftedValues();
  pairLinesBelowPairs();
  for (const Gap &gap : findGaps())
    pairEqualLines(gap);
  pairMovedLines();
  for (const Gap &gap : findGaps())
    pairSimilarLines(gap.olds, gap.news, tuning::leastShareOfChangedLine);
  pairMovedSimilarLines();
  // An instruction may both move and get another opcode, as a call does that
  // becomes a tail call.
  pairUniqueLines(withoutOpcodes(oldKeys), withoutOpcodes(newKeys),
                  farthestMove);
  for (const Gap &gap : findGaps())
    pairSimilarLines(gap.olds, gap.news, tuning::leastShareOfRewrittenLine);
  for (const Gap &gap : findGaps()) {
    auto hasWord = [&](size_t index) { return hasWordIn(newKeys[index]); };
    for (size_t index : gap.olds)
      replaced[index] = llvm::any_of(gap.news, hasWord);
    // If exactly one old and one new line are left between two pairs, pair them
    // however different they are, unless only one of them has a word.
    if (gap.olds.size() == 1 && gap.news.size() == 1 &&
        hasWordIn(oldKeys[gap.olds[0]]) == hasWord(gap.news[0]))
      pair(gap.olds[0], gap.news[0]);
  }
}

std::optional<size_t> OldAndNewLinePairs::counterpartOf(size_t oldLine) const {
  size_t partner = oldPartners[oldLine - firstOld];
  return partner == unpaired ? std::nullopt : std::optional(firstNew + partner);
}

bool OldAndNewLinePairs::isReplaced(size_t oldLine) const {
  return replaced[oldLine - firstOld];
}

bool OldAndNewLinePairs::hasSurvivingTwin(size_t oldLine) const {
  for (auto [index, key] : llvm::enumerate(oldKeys))
    if (!checked[index] && oldPartners[index] != unpaired &&
        key == oldKeys[oldLine - firstOld])
      return true;
  return false;
}

bool OldAndNewLinePairs::isNew(size_t newLine) const {
  return newLine - firstNew < newPartners.size() &&
         newPartners[newLine - firstNew] == unpaired;
}

void OldAndNewLinePairs::pair(size_t oldIndex, size_t newIndex) {
  oldPartners[oldIndex] = newIndex;
  newPartners[newIndex] = oldIndex;
}

/// Finds the gaps of the diff: the unpaired old and new lines between two pairs
/// that have kept their order.
std::vector<OldAndNewLinePairs::Gap> OldAndNewLinePairs::findGaps() const {
  std::vector<size_t> partners;
  llvm::copy_if(oldPartners, std::back_inserter(partners),
                [](size_t partner) { return partner != unpaired; });
  std::vector<MatchedIndices> anchors;
  for (size_t at : longestIncreasing(partners))
    anchors.push_back({newPartners[partners[at]], partners[at]});
  anchors.push_back({oldKeys.size(), newKeys.size()});

  std::vector<Gap> gaps;
  MatchedIndices next;
  for (MatchedIndices anchor : anchors) {
    Gap gap;
    for (size_t index = next.oldIndex; index < anchor.oldIndex; ++index)
      if (oldPartners[index] == unpaired)
        gap.olds.push_back(index);
    for (size_t index = next.newIndex; index < anchor.newIndex; ++index)
      if (newPartners[index] == unpaired)
        gap.news.push_back(index);
    if (!gap.olds.empty() && !gap.news.empty())
      gaps.push_back(std::move(gap));
    next = {anchor.oldIndex + 1, anchor.newIndex + 1};
  }
  return gaps;
}

void OldAndNewLinePairs::pairUniqueLines(ArrayRef<std::string> olds,
                                         ArrayRef<std::string> news,
                                         std::optional<size_t> farthest) {
  auto newLines = groupUnpaired(news, newPartners);
  for (const auto &[key, lines] : groupUnpaired(olds, oldPartners))
    if (lines.size() == 1 && newLines[key].size() == 1 &&
        (!farthest ||
         llvm::AbsoluteDifference(newLines[key].front(),
                                  expectedPlace(oldPartners, lines.front())) <=
             *farthest))
      pair(lines.front(), newLines[key].front());
}

/// Corrects a pair whose lines are equal only because a number has passed from
/// one record to another, as when symbol `b` gets the `Value: 0x80` that `a`
/// had. The right partner is at the line's old place, and has another number.
/// A definition such as `!5 = !{i64 4}` is no field of a record, and does move.
void OldAndNewLinePairs::repairShiftedValues() {
  for (size_t index = 1; index < oldKeys.size(); ++index) {
    size_t partner = oldPartners[index];
    size_t oldPlace = oldPartners[index - 1] + 1;
    if (partner == unpaired || oldPartners[index - 1] == unpaired ||
        partner == oldPlace || oldPlace == newKeys.size() ||
        StringRef(oldKeys[index]).contains(" = ") ||
        differOnlyInNumbers(oldKeys[index], oldKeys[index - 1]) ||
        !differOnlyInNumbers(oldKeys[index], newKeys[oldPlace]))
      continue;
    newPartners[partner] = unpaired;
    if (newPartners[oldPlace] != unpaired)
      oldPartners[newPartners[oldPlace]] = unpaired;
    pair(index, oldPlace);
  }
}

/// Pairs an old and a new line if they are equal and the lines right above them
/// are paired. That follows a moved function to its end.
void OldAndNewLinePairs::pairLinesBelowPairs() {
  for (size_t index = 1; index < oldKeys.size(); ++index)
    if (size_t below = oldPartners[index - 1] + 1;
        oldPartners[index - 1] != unpaired && oldPartners[index] == unpaired &&
        below < newKeys.size() && newPartners[below] == unpaired &&
        oldKeys[index] == newKeys[below])
      pair(index, below);
}

void OldAndNewLinePairs::pairEqualLines(const Gap &gap) {
  auto keysOf = [](ArrayRef<std::string> keys, ArrayRef<size_t> indices) {
    return llvm::map_to_vector(
        indices, [&](size_t index) { return StringRef(keys[index]); });
  };
  for (auto [oldAt, newAt] :
       commonSubsequence(keysOf(oldKeys, gap.olds), keysOf(newKeys, gap.news)))
    pair(gap.olds[oldAt], gap.news[newAt]);
}

void OldAndNewLinePairs::pairMovedLines() {
  auto news = groupUnpaired(newKeys, newPartners);
  for (size_t index = 0; index < oldKeys.size(); ++index) {
    auto same = news.find(oldKeys[index]);
    if (oldPartners[index] != unpaired || same == news.end() ||
        same->second.empty())
      continue;
    size_t place = expectedPlace(oldPartners, index);
    auto distanceOf = [&](size_t other) {
      return llvm::AbsoluteDifference(other, place);
    };
    auto nearest = std::ranges::min_element(same->second, {}, distanceOf);
    if (distanceOf(*nearest) > farthestMove)
      continue;
    pair(index, *nearest);
    same->second.erase(nearest);
  }
}

/// Pairs lines of `olds` and `news` so that they keep their order and have the
/// most in common.
void OldAndNewLinePairs::pairSimilarLines(ArrayRef<size_t> olds,
                                          ArrayRef<size_t> news,
                                          float leastShare) {
  if (olds.size() * news.size() > mostComparisons) {
    pairSimilarLines(olds.take_front(olds.size() / 2),
                     news.take_front(news.size() / 2), leastShare);
    return pairSimilarLines(olds.drop_front(olds.size() / 2),
                            news.drop_front(news.size() / 2), leastShare);
  }
  std::vector<WeightedWords> oldWords = wordsOfLines(oldKeys, olds);
  std::vector<WeightedWords> newWords = wordsOfLines(newKeys, news);
  // `best[i][j]` is the score of the lines from `olds[i]` and `news[j]` on.
  std::vector best(olds.size() + 1, std::vector<float>(news.size() + 1));
  for (size_t i = olds.size(); i-- > 0;)
    for (size_t j = news.size(); j-- > 0;) {
      float share = shareInCommon(oldWords[i], newWords[j]);
      float least = checked[olds[i]]
                        ? std::min(leastShare, tuning::leastShareOfCheckedLine)
                        : leastShare;
      float score = checked[olds[i]] ? share : share * share;
      best[i][j] = std::max({best[i + 1][j], best[i][j + 1],
                             share < least ? 0 : score + best[i + 1][j + 1]});
    }
  for (size_t i = 0, j = 0; i < olds.size() && j < news.size();) {
    if (best[i][j] == best[i][j + 1])
      ++j;
    else if (best[i][j] == best[i + 1][j])
      ++i;
    else
      pair(olds[i++], news[j++]);
  }
}

void OldAndNewLinePairs::pairMovedSimilarLines() {
  for (size_t index = 0; index < oldKeys.size(); ++index) {
    if (oldPartners[index] != unpaired || !hasWordIn(oldKeys[index]))
      continue;
    WeightedWords words = wordsOfKey(oldKeys[index]);
    size_t place = expectedPlace(oldPartners, index);
    size_t best = unpaired;
    float bestShare = tuning::leastShareOfMovedLine;
    for (size_t other = place - std::min(place, farthestMove);
         other < std::min(place + farthestMove, newKeys.size()); ++other)
      if (newPartners[other] == unpaired)
        if (float share = shareInCommon(words, wordsOfKey(newKeys[other]));
            share > bestShare)
          std::tie(best, bestShare) = std::pair(other, share);
    if (best != unpaired)
      pair(index, best);
  }
}

} // namespace recheck::edits::mending
