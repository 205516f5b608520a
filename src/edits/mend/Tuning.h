// The numbers by which mending chooses among possible edits.
//
// There are three scales. A *weight* says how much a token tells about which
// line a check is for; a short word has about 1. A *similarity* is the share of
// a check's weight that a line still has, from 0 to 1. A *cost* ranks whole
// alignments; an unchanged check costs 0.
#pragma once

namespace recheck::edits::mending::tuning {

// Weights of tokens.

/// A word's weight grows with its length, up to a point, since a longer word is
/// rarer: `add` weighs 1, `vfmadd231ps` 1.8.
inline constexpr float wordWeight = 0.7F;
inline constexpr float weightPerLetter = 0.1F;
/// Blanks and punctuation weigh little, since nearly every line has them.
inline constexpr float blankWeight = 0.05F;
inline constexpr float markWeight = 0.2F;
/// `[[@LINE+1]]` weighs much, since it says which of many similar diagnostics
/// is meant.
inline constexpr float lineNumberWeight = 4;
/// `{{^}}` and `{{$}}` weigh much, since they show that the author cared about
/// that end of the line.
inline constexpr float anchorWeight = 3;
/// A use such as `[[X]]` weighs more than a definition or a regex. It stands
/// for one value, while they match almost anything.
inline constexpr float useWeight = 1.5F;
inline constexpr float definitionWeight = 0.6F;
inline constexpr float regexWeight = 0.3F;
/// Extra weight for a check's first word, which is usually the opcode.
inline constexpr float firstWordBonus = 0.8F;
/// The name after an `@` weighs more, since it says which function or global
/// the line is about.
inline constexpr float symbolFactor = 1.5F;
/// The `key` of `key: value` weighs more, since a value is likelier to change.
inline constexpr float keyFactor = 2;
/// A word on most lines of the output, such as `#define`, weighs less, since it
/// does not tell lines apart.
inline constexpr float commonWordFactor = 0.3F;
/// A line of output is not compared with a check if it shares this much less
/// weight with it than the best line does: about two words.
inline constexpr float candidateWeightMargin = 2.5F;

// How alike two words are, from 0 to 1.

/// Any two numbers, registers or integer types are about half alike, and more
/// so by the share of characters that they have in common.
inline constexpr float likenessOfNumbers = 0.45F;
inline constexpr float likenessPerSharedDigit = 0.2F;
/// Two words that are not numbers count as alike only with this share of common
/// characters: the first limit if those are three or more as in `bnez` and
/// `bnezc`, the second if only two as in `ld` and `ldr`.
inline constexpr float leastShareOfThree = 0.3F;
inline constexpr float leastShareOfTwo = 0.6F;
/// A similar word must never count as much as the same one.
inline constexpr float mostLikeness = 0.85F;

// The edit distance between a check and a line of output, measured in token
// weights.

/// The share of its weight that a token adds to the edit distance if the line
/// of output has it and the check does not. A token that only the check has
/// adds all of its weight.
inline constexpr float addedShare = 0.3F;
/// What it costs when a use `[[X]]` meets another value than that of `X`, as a
/// share of the use's weight. It is less than the whole weight, since the use
/// still shows the line's shape.
inline constexpr float reboundShare = 0.45F;
/// The edit distance added for each run of changed tokens, since one change is
/// likelier than several.
inline constexpr float stretchDistance = 0.3F;
/// The edit distance added for dropping a check's token that stands beside a
/// regex, since the regex would then match more.
inline constexpr float unboundingDistance = 1.2F;
/// Breaks a tie in favour of a match that starts and ends between words.
inline constexpr float insideWordDistance = 0.02F;
/// The distance added for each separator, such as a comma, that a capture
/// matches: a capture is meant for one operand, though its `.*` could match
/// several. A tiny distance for each character breaks ties.
inline constexpr float capturedSeparatorDistance = 0.7F;
inline constexpr float capturedCharDistance = 0.0005F;
/// The edit distance added if a capture matches only the `%x` of `%x.1`.
inline constexpr float cutNameDistance = 1;
/// The distance added when a word that a regex had matched is spelled out
/// instead, so that `{{.*}} foo` becomes `{{.*}} bar` and not just `{{.*}}`. A
/// tenth as much is added to the cost.
inline constexpr double reclaimedFieldDistance = 0.4;
inline constexpr double reclaimedFieldCost = 0.04;
/// An edit distance below this counts as small, as when the line of output has
/// one short word more than the check.
inline constexpr double smallEditDistance = 0.8;
/// If two lines of output differ by less than this in their edit distance from
/// a check, they are a tie, which only a person can settle.
inline constexpr double tieDistance = 0.2;

// Costs of an alignment.

/// The base cost of editing a check. `1 - similarity` is added to it, so an
/// edit costs from 0.3 to 1.3.
inline constexpr double editCost = 0.3;
/// The cost of dropping a check, which is worse than all but the largest edit.
inline constexpr double goneCost = 1.1;
/// The cost of inserting checks for new lines of output into a `-NEXT` chain: a
/// base cost, and one for each line. In a long run, further lines cost less,
/// since a new sequence of instructions is a single change.
inline constexpr double addingCost = 0.15;
inline constexpr double addedLineCost = 0.1;
inline constexpr double longAdditionCost = 0.4;
inline constexpr double longAdditionLineCost = 0.04;
/// The cost of following a line that was split or joined, which swaps `-SAME`
/// and `-NEXT`.
inline constexpr double splitLineCost = 0.5;
/// The cost of starting a `-NEXT` chain at a later match than FileCheck's
/// first.
inline constexpr double laterMatchCost = 0.6;
/// The cost of placing a plain check on the same line as the previous check,
/// which authors seldom mean.
inline constexpr double sameLineCost = 0.2;
/// The cost of skipping lines of output to reach a match, for each doubling of
/// their number. It is tiny, and only makes the nearer of two equal lines win.
inline constexpr double skippingCost = 0.003;
/// The cost of moving a check, which is less than that of editing it, and the
/// extra cost for each check that it passes.
inline constexpr double moveCost = 0.2;
inline constexpr double passedCheckCost = 0.01;

// Limits of the search for the cheapest placement of checks. Each says how much
// more a candidate may cost than the best one so far.

/// The quick search allows one edit, which settles most blocks.
inline constexpr double quickDepth = 0.9;
inline constexpr double fullDepth = 12;
/// A candidate placement that costs this much more than the best is extended
/// only to the likeliest lines of output, to save time.
inline constexpr double thoroughDepth = 2;
/// The search drops a candidate placement if a cheaper rival has used no more
/// of the output. The rival must be cheaper by these margins if it has captured
/// other values, or if it ends on another line and a `-NEXT` follows.
inline constexpr double otherValuesMargin = 1.5;
inline constexpr double otherLineMargin = 4;

// With `--baseline`, the lines of the old compiler's output are paired with
// those of the new. These limits say how much two lines must have in common to
// be paired, as a share of the weight of their words.

/// The least share of words that an old and a new line of output must have in
/// common to be paired, if both stand between the same neighbours.
inline constexpr float leastShareOfChangedLine = 0.4F;
/// The least share of words in common for pairing an old line of output with a
/// new one, if a check matched the old line. It is lower than for other lines,
/// so that the check more readily finds its new line.
inline constexpr float leastShareOfCheckedLine = 0.3F;
/// The least share of words in common for pairing an old and a new line of
/// output as a last resort, once no better pair is left between their
/// neighbours. It pairs `call f` with `jump f`.
inline constexpr float leastShareOfRewrittenLine = 0.2F;
/// The least share of words in common for pairing an old line of output with a
/// new one at another place. It is high, since a moved line can be recognized
/// only by its text.
inline constexpr float leastShareOfMovedLine = 0.65F;

// Limits on the similarity, from 0 to 1, of a check and a line of output.

/// How similar a line of output must be to a failing check for the check to be
/// edited to match it. A `-NEXT` needs less on the very next line, since that
/// position is evidence in itself, and more on a line further down.
inline constexpr double leastSimilarity = 0.33;
inline constexpr double leastSimilarityInPlace = 0.3;
inline constexpr double leastSimilarityInChain = 0.42;
/// A line of output with more than this similarity matches most of a check. A
/// `-LABEL` is edited only to such a line. If all edited checks have such
/// lines, the slow full search is skipped.
inline constexpr double mostlySimilar = 0.6;
/// If a line of output is this similar to a check, the edit is tried even in a
/// candidate placement that costs far more than the best. A `-NEXT` this
/// similar to its line also confirms that the check above it is on the right
/// line.
inline constexpr double closelySimilar = 0.7;
/// The similarity needed by a check that is both moved and edited, since only
/// its text shows that the line is right.
inline constexpr double similarEnoughToMove = 0.72;
/// A line of output that is this much less similar to a check than the chosen
/// line does not make the choice ambiguous.
inline constexpr double rivalMargin = 0.1;
/// How similar a plain check must be to a line of output for its edit to be
/// trusted, when other unchecked lines nearby could be meant too.
/// `plainlySimilar` is always enough, `fairlySimilar` if the check keeps its
/// opcode and symbols, and `somewhatSimilar` if it also keeps a rare word.
/// `similarEnoughAlone` applies if there is no other unchecked line.
inline constexpr double plainlySimilar = 0.8;
inline constexpr double fairlySimilar = 0.65;
inline constexpr double somewhatSimilar = 0.48;
inline constexpr double similarEnoughAlone = 0.42;

} // namespace recheck::edits::mending::tuning
