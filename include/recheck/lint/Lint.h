// Finds the checks that check nothing. It needs only the test's text.
//
// A false alarm costs more than a miss, so each rule asks for evidence that a
// line was meant as a check, and is silent where the RUN lines are unclear.
#pragma once

#include "recheck/engine/Model.h"

namespace recheck::lint {

enum class LintRule {
  MissingColon,
  MisspelledSuffix,
  MisspelledPrefix,
  OrphanedPrefix,
  NoFileCheck,
  BrokenRunLine,
  BareRegex,
};

/// In the order of `LintRule`, as messages and `.recheck.yaml` spell them.
inline constexpr std::array<StringLiteral, 7> ruleNames{
    "missing-colon",   "misspelled-suffix", "misspelled-prefix",
    "orphaned-prefix", "no-filecheck",      "broken-run-line",
    "bare-regex"};

/// A mistake that a lint rule has found, with its place and its likely fix.
struct LintFinding {
  LintRule rule = LintRule::MissingColon;
  /// The line's number, from 1, and its text.
  unsigned line = 0;
  std::string text;
  /// The characters of `text` that are wrong.
  size_t column = 0;
  size_t length = 0;
  std::string message;
  /// The likely fix, in words.
  std::string hint;
  /// What to put in place of the wrong characters, if there is only one way to
  /// read them.
  std::optional<std::string> replacement;
  /// If one finding stands for all checks of a prefix: their line numbers.
  std::vector<unsigned> deadLines;

  StringRef ruleName() const { return ruleNames[static_cast<size_t>(rule)]; }
  /// The wrong characters.
  StringRef culprit() const { return StringRef(text).substr(column, length); }
};

using Findings = std::vector<LintFinding>;

/// The findings of all rules but those named in `ignored`, by line.
Findings lintTest(const engine::Model &test,
                  ArrayRef<std::string> ignored = {});

/// Lints a text that need not be a test. A text without a RUN line has no
/// findings.
Findings lintText(StringRef text, ArrayRef<std::string> ignored = {});

/// The findings in `after` that are not in `before`, the findings of an earlier
/// version of the test.
Findings findIntroduced(const Findings &before, Findings after);

/// `file:line: warning: ... [rule]`, the line with a caret, and the likely fix.
std::string formatFinding(const LintFinding &finding, StringRef path,
                          bool color);

/// A command that makes GitHub Actions annotate the line.
std::string formatAnnotation(const LintFinding &finding, StringRef path);

/// Formats a finding as one JSON object.
std::string formatJson(const LintFinding &finding, StringRef path);

} // namespace recheck::lint
