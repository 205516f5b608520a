// Finds the line that a failing check was written for, and what has changed in
// it.
#pragma once

#include "../align/Align.h"
#include "Query.h"

namespace recheck::edits::mending {

// How much each part of a pattern says about which line it is for.

/// How much a token says about which line a check is for; about 1 for a short
/// word.
float weightOf(StringRef token);

/// The word before the colon, if the check has the form `key: value`.
const PatternToken *keyOf(const TokenizedCheck &check);

/// The weight of each token of the check.
std::vector<float> weightsOf(const CheckWithVariableValues &query);

bool isNumber(StringRef word);

/// How alike two words are, from 0 to 1: `bnez` is much like `bnezc`, and a
/// number is half like another.
float likeness(StringRef a, StringRef b);

// Compares a failing check with a line of output, token by token.

/// The cheapest way to make the check match within `range`, which is part of
/// one line. The match's span takes in whatever replaces the tokens that are
/// lost at the pattern's ends. Gives nothing if its similarity is below
/// `least`.
std::optional<CheckMatch> fit(const CheckWithVariableValues &query,
                              OutputSpan range, double least = 0);

// Decides where an edited pattern starts and ends. An edit distance alone would
// cut it short, since dropping its last tokens is always cheap.

/// If tokens at the start or end of the check no longer match, extends the span
/// of `match` over the whole text that replaces them, within `range`.
void settleEnds(const CheckWithVariableValues &query, OutputSpan range,
                CheckMatch &match);

/// Finds the check's token `index` in `range`, if `match` has dropped that
/// token and it is a distinctive word: not short, no number, and only once in
/// the check.
std::optional<OutputSpan> findPassedOver(const CheckWithVariableValues &query,
                                         const CheckMatch &match, size_t index,
                                         OutputSpan range);

/// Takes back from a wildcard the words of the check that have moved into it,
/// as when `{{.*}}size, rank` meets a line that has the rank first.
void reclaimMovedWords(const CheckWithVariableValues &query, CheckMatch &match);

/// Takes back from the start of a wildcard a number that the check spelled out
/// elsewhere. If `ptr {{.*}}, i32 2` meets `ptr align 2 %p`, the check must
/// become `ptr align 2 {{.*}}`, and not just `ptr {{.*}}`.
void reclaimMovedNumbers(const CheckWithVariableValues &query,
                         CheckMatch &match);

/// If a check's word has changed and a neighbouring wildcard now matches the
/// new word, spells the new word out: `{{.*}} foo` must become `{{.*}} bar`,
/// and not just `{{.*}}`.
void reclaimFields(const CheckWithVariableValues &query, CheckMatch &match);

// The lines of output that a failing check may have been written for.

/// At most `most` lines of output within `range` that share the most words with
/// the check. Only the first few dozen lines with each word are candidates, so
/// a rare word reaches further ahead than a common one.
std::vector<size_t> similarLines(const CheckWithVariableValues &query,
                                 OutputSpan range, size_t most);

/// The line in `range` that is most like the check of `query`, if any is.
std::vector<size_t> nearestLine(const CheckWithVariableValues &query,
                                OutputSpan range);

} // namespace recheck::edits::mending
