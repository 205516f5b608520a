#include "Rules.h"

#include "recheck/support/Text.h"

namespace recheck::lint {

Findings lintTest(const engine::Model &test, ArrayRef<std::string> ignored) {
  PrefixesReadByRunLines readers(test);
  if (readers.testsFileCheck)
    return {};
  std::vector<DirectiveLikeComment> comments = findComments(test);

  // Collect the prefixes that occur with a suffix. If the test has
  // `CHECK-NO-NEXT:`, then `CHECK-NO:` is a prefix too, and no typo for
  // `CHECK-NOT:`.
  PrefixSet withSuffix;
  for (const DirectiveLikeComment &comment : comments)
    if (!comment.suffix.empty())
      withSuffix.insert(comment.prefix);

  Findings findings;
  std::vector<const DirectiveLikeComment *> others;
  for (const DirectiveLikeComment &comment : comments) {
    // Skip a well-formed check of a prefix in use. A FileCheck call that is
    // given a copy of the test reads it.
    if (comment.hasColon() && (readers.live.contains(comment.prefix) ||
                               readers.live.contains(comment.word)))
      continue;
    std::optional<LintFinding> finding = findBrokenDirective(comment, readers);
    bool isPrefixOfItsOwn =
        finding && finding->rule == LintRule::MisspelledSuffix &&
        finding->replacement && withSuffix.contains(comment.word);
    if (finding && !isPrefixOfItsOwn)
      findings.push_back(std::move(*finding));
    else
      others.push_back(&comment);
  }
  findUnreadPrefixes(others, readers, findings);
  findBrokenRunLines(test, comments, findings);
  findBareRegexes(test, findings);

  std::erase_if(findings, [&](const LintFinding &finding) {
    return llvm::is_contained(ignored, finding.ruleName());
  });
  std::ranges::stable_sort(findings, {}, &LintFinding::line);
  return findings;
}

Findings lintText(StringRef text, ArrayRef<std::string> ignored) {
  if (!text.contains("RUN"))
    return {};
  Diagnostics unread;
  engine::Model test = engine::readText(text, unread);
  if (!test.directives.empty())
    return lintTest(test, ignored);
  // A file without a RUN line is no test, so report only misspelled RUN lines.
  Findings findings;
  if (text.contains("FileCheck"))
    findings = lintTest(test, ignored);
  std::erase_if(findings, [](const LintFinding &finding) {
    return finding.rule != LintRule::BrokenRunLine ||
           !StringRef(finding.text).contains("FileCheck");
  });
  return findings;
}

Findings findIntroduced(const Findings &before, Findings after) {
  // Lines move, so findings are compared by their text. A finding for a whole
  // prefix is new if the prefix has gained lines.
  auto keyOf = [](const LintFinding &finding) {
    StringRef text = finding.rule == LintRule::NoFileCheck ? ""
                     : finding.deadLines.empty()
                         ? StringRef(finding.text).trim()
                         : finding.culprit();
    return std::pair(finding.rule, text.str());
  };
  auto sizeOf = [](const LintFinding &finding) {
    return std::max<ptrdiff_t>(std::ssize(finding.deadLines), 1);
  };
  std::map<std::pair<LintRule, std::string>, ptrdiff_t> known;
  for (const LintFinding &finding : before)
    known[keyOf(finding)] += sizeOf(finding);
  std::erase_if(after, [&](const LintFinding &finding) {
    return (known[keyOf(finding)] -= sizeOf(finding)) >= 0;
  });
  return after;
}

} // namespace recheck::lint
