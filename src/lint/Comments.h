// The comments of a test that look like directives, and that FileCheck does not
// take for any.
#pragma once

#include "recheck/lint/Lint.h"

namespace recheck::lint {

/// A comment that opens with a word, as in `; CHEKC-NEXT: ret`. Its parts point
/// into the line.
struct DirectiveLikeComment {
  const Line *line = nullptr;
  StringRef word;
  /// `word` in two: `CHEKC` and `-NEXT`. The suffix is empty unless FileCheck
  /// knows it.
  StringRef prefix;
  StringRef suffix;
  /// All that follows the word and any `{LITERAL}`.
  StringRef rest;
  /// A FIXME or a TODO stands just above, so the check may be broken on
  /// purpose.
  bool isBelowFixme = false;
  /// The comment opens with `;;` or `##`, which LLVM's tests keep for remarks.
  bool isRemark = false;

  bool hasColon() const { return rest.starts_with(":"); }
  StringRef pattern() const { return rest.drop_front(hasColon()).trim(); }
  bool hasPatternSyntax() const;

  /// A finding about `part` of the line.
  LintFinding finding(LintRule rule, StringRef part, std::string message) const;
};

std::vector<DirectiveLikeComment> findComments(const engine::Model &test);

/// Whether `text` reads like a sentence, and not like a compiler's output.
bool isProse(StringRef text);

/// Whether `a` and `b` are one typo apart: a character that is added, lost or
/// wrong, or two that have changed places.
bool isOneSlipApart(StringRef a, StringRef b);

/// A finding about `part` of `line`.
LintFinding makeFinding(LintRule rule, const Line &line, StringRef part,
                        std::string message);

} // namespace recheck::lint
