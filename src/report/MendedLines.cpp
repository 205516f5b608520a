#include "MendedLines.h"

#include "ExpectationChanges.h"
#include "recheck/report/MarkedDiff.h"

namespace recheck::report {
namespace {

/// The pattern of a check line, without the comment marker and the prefix,
/// which differ between tests.
StringRef patternIn(StringRef line) { return line.split(':').second.trim(); }

} // namespace

std::string formatMendedLines(ArrayRef<engine::LineEdit> edits, StringRef path,
                              bool areWritten, bool color) {
  std::string text;
  for (const engine::LineEdit &edit : edits) {
    std::string before = withSingleBlanks(edit.before);
    std::string after = withSingleBlanks(edit.after);
    text += formatDiagnostic(
        makeNote(edit.line, "{} {}{}",
                 editsOfExpectations(edit) ? "expectation" : "check",
                 areWritten ? "" : "would be ",
                 before.empty()  ? "added"
                 : after.empty() ? "removed"
                                 : "edited"),
        path, color);
    std::vector<StringRef> removed;
    std::vector<StringRef> added;
    if (!before.empty() && !after.empty())
      for (auto [from, to] : differences(before, after)) {
        removed.push_back(from);
        added.push_back(to);
      }
    if (!before.empty())
      text += markedLine('-', before, removed, color);
    if (!after.empty())
      text += markedLine('+', after, added, color);
  }
  return text;
}

std::set<CheckTextEdit> textEditsOf(ArrayRef<engine::LineEdit> edits) {
  std::set<CheckTextEdit> found;
  for (const engine::LineEdit &edit : edits) {
    if (std::optional<std::vector<CheckTextEdit>> own =
            editsOfExpectations(edit)) {
      found.insert(own->begin(), own->end());
      continue;
    }
    std::string before = withSingleBlanks(patternIn(edit.before));
    std::string after = withSingleBlanks(patternIn(edit.after));
    for (auto [from, to] : differences(before, after))
      if (from.trim() != to.trim())
        found.insert({from.trim().str(), to.trim().str()});
  }
  return found;
}

} // namespace recheck::report
