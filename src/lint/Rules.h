// The rules of `recheck lint`. Most add their findings to a list that they are
// given.
#pragma once

#include "Comments.h"
#include "Readers.h"

namespace recheck::lint {

/// Reports a check whose prefix is in use, but that lacks its colon or has a
/// wrong suffix. Gives nothing if `comment` is neither.
std::optional<LintFinding>
findBrokenDirective(const DirectiveLikeComment &comment,
                    const PrefixesReadByRunLines &readers);

/// Misspelled and orphaned prefixes, and checks in a test without FileCheck.
void findUnreadPrefixes(ArrayRef<const DirectiveLikeComment *> comments,
                        const PrefixesReadByRunLines &readers,
                        Findings &findings);

void findBrokenRunLines(const engine::Model &test,
                        ArrayRef<DirectiveLikeComment> comments,
                        Findings &findings);

/// Reports each `-NOT` with a regex such as `.*` outside braces. That looks for
/// a dot and a star, and so never fails.
void findBareRegexes(const engine::Model &test, Findings &findings);

/// Whether `word` is a check that its author has turned off, as `XCHECK` and
/// `CHECK-FIXME` are, or is no prefix at all, as `TODO`.
bool isDisabled(StringRef word, const PrefixesReadByRunLines &readers);

} // namespace recheck::lint
