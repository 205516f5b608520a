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

// The distance between one check and one line, in weights.

/// The share of its weight that a token costs when the line has gained it. A
/// lost token costs all of its weight.
inline constexpr float addedShare = 0.3F;
/// The share of its weight that a variable's use costs when the line has
/// another value there. Such a use still shows the line's shape.
inline constexpr float reboundShare = 0.45F;
/// Added for each run of changed tokens, since one change is likelier than
/// several.
inline constexpr float stretchDistance = 0.3F;
/// Added for losing the token beside a regex, which would then match more.
inline constexpr float unboundingDistance = 1.2F;
/// Breaks a tie in favour of a match that starts and ends between words.
inline constexpr float insideWordDistance = 0.02F;
/// A capture is for one operand, though its `.*` could take several. So it pays
/// for each separator that it takes in, and to break ties for each character.
inline constexpr float capturedSeparatorDistance = 0.7F;
inline constexpr float capturedCharDistance = 0.0005F;
/// Added for a capture that takes only the `%x` of `%x.1`.
inline constexpr float cutNameDistance = 1;
/// Added for taking a word back from a regex, so that `{{.*}} foo` becomes
/// `{{.*}} bar`. A tenth as much is added to the cost.
inline constexpr double reclaimedFieldDistance = 0.4;
inline constexpr double reclaimedFieldCost = 0.04;
/// The distance from a check to a line that has gained one token.
inline constexpr double smallEditDistance = 0.8;
/// Two lines whose distances from a check differ by less are a tie, which only
/// a person can settle.
inline constexpr double tieDistance = 0.2;

// Costs of an alignment.

/// The base cost of editing a check. With the similarity that is missing, an
/// edit costs up to 1.3.
inline constexpr double editCost = 0.3;
/// The cost of dropping a check, which is worse than all but the largest edit.
inline constexpr double goneCost = 1.1;
/// The costs of adding checks to a `-NEXT` chain. The first lines of a row cost
/// more than later ones, since a new sequence of instructions is one change.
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
/// The cost of each doubling of the lines skipped, so that the nearer line wins
/// a tie.
inline constexpr double skippingCost = 0.003;
/// The cost of moving a check, which is less than that of editing it, and the
/// extra cost for each check that it passes.
inline constexpr double moveCost = 0.2;
inline constexpr double passedCheckCost = 0.01;

// How far the search looks, as costs above that of the best alignment so far.

/// The quick search allows one edit, which settles most blocks.
inline constexpr double quickDepth = 0.9;
inline constexpr double fullDepth = 12;
/// An alignment that costs this much more than the best tries only the
/// likeliest lines.
inline constexpr double thoroughDepth = 2;
/// How much more than a rival an alignment may cost and still be kept: if it
/// has captured other values, and if it ends on another line when a `-NEXT`
/// follows.
inline constexpr double otherValuesMargin = 1.5;
inline constexpr double otherLineMargin = 4;

// With a baseline: the share of their weight that an old and a new line of
// output must have in common to be paired.

/// The share needed by a line that stands between the same neighbours as
/// before.
inline constexpr float leastShareOfChangedLine = 0.4F;
/// The share needed by a line that a check matched, which is paired more
/// readily.
inline constexpr float leastShareOfCheckedLine = 0.3F;
/// The share of tokens that pairs two lines once no better pair is left between
/// their neighbours, as with `call f` and `jump f`.
inline constexpr float leastShareOfRewrittenLine = 0.2F;
/// The share needed by a line that has moved, and so can be recognized only by
/// its text.
inline constexpr float leastShareOfMovedLine = 0.65F;

// Similarities.

/// The least similarity at which the search places a check on a line. The place
/// of a `-NEXT` is evidence in itself, but a line further down its chain needs
/// more.
inline constexpr double leastSimilarity = 0.33;
inline constexpr double leastSimilarityInPlace = 0.3;
inline constexpr double leastSimilarityInChain = 0.42;
/// Above this similarity, a line has most of the check. An edited label needs
/// that, and if every edited check has it, the full search is skipped.
inline constexpr double mostlySimilar = 0.6;
/// With this similarity, an edit is tried even in an alignment that costs far
/// more than the best. A `-NEXT` this similar to its line also confirms the
/// place of the check above it.
inline constexpr double closelySimilar = 0.7;
/// The similarity needed by a check that is both moved and edited, since only
/// its text shows that the line is right.
inline constexpr double similarEnoughToMove = 0.72;
/// A line this much less similar than the chosen one cannot tie with it.
inline constexpr double rivalMargin = 0.1;
/// The similarity that an edited plain check needs if it could also take other
/// lines that no check matches: whatever it lost; if it keeps its opcode and
/// symbols; if it also keeps a rare word. The last value applies if there is no
/// such other line.
inline constexpr double plainlySimilar = 0.8;
inline constexpr double fairlySimilar = 0.65;
inline constexpr double somewhatSimilar = 0.48;
inline constexpr double similarEnoughAlone = 0.42;

} // namespace recheck::edits::mending::tuning
