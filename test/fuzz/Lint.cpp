// Any text is linted, and each finding is rendered and corrected.

#include "Fuzz.h"

#include "recheck/lint/Lint.h"

namespace recheck {

Error fuzz(StringRef input) {
  lint::Findings findings = lint::lintText(input);
  for (const lint::LintFinding &finding : findings) {
    require(finding.line != 0 &&
                finding.column + finding.length <= finding.text.size(),
            "a finding lies within its line");
    require(finding.replacement != finding.culprit(),
            "a correction changes something");
    require(!formatFinding(finding, "a.ll", /*color=*/false).empty() &&
                StringRef(formatAnnotation(finding, "a.ll")).count('\n') == 1 &&
                StringRef(formatJson(finding, "a.ll")).starts_with("{"),
            "each format has the finding");
  }
  require(lint::findIntroduced(findings, findings).empty(),
          "an unchanged test introduces nothing");
  return Error::success();
}

} // namespace recheck
