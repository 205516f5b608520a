#include "Markdown.h"

#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/Support/JSON.h"

namespace recheck::report {
namespace {

constexpr size_t mostColumns = 200;
constexpr size_t mostLines = 30;

/// Makes `bytes` one printable line of valid UTF-8, cut at `mostColumns`.
std::string shortened(StringRef bytes) {
  std::string text = printable(replaceAll(bytes, "\t", " "));
  if (text.size() > mostColumns)
    text = text.substr(0, mostColumns) + "...";
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

/// Lengthens a fence of backticks until `text` does not contain it, so that all
/// of `text` stays literal between two such fences.
std::string fenceFor(StringRef text, std::string fence) {
  while (text.contains(fence))
    fence += '`';
  return fence;
}

/// Quotes `text` as an HTML `<code>` element, since Markdown is not read inside
/// a `<summary>`.
std::string codeElement(StringRef text) {
  std::string html = "<code>";
  llvm::raw_string_ostream out(html);
  llvm::printHTMLEscaped(shortened(text), out);
  return html + "</code>";
}

/// The part of a change's diff to show: the lines around the one that its worst
/// flag points at.
ArrayRef<std::string> excerptOf(const FunctionChange &change) {
  ArrayRef<std::string> diff = change.diff;
  if (diff.size() <= mostLines || change.flags.empty())
    return diff.take_front(mostLines);
  const auto *flagged = llvm::find_if(diff, [&](StringRef line) {
    return change.flags.front().pointsAt(line);
  });
  size_t at = flagged == diff.end() ? 0 : flagged - diff.begin();
  return diff.drop_front(at - std::min(at, mostLines / 2))
      .take_front(mostLines);
}

/// Names the RUN lines of a change, since one function may change in several
/// ways for one target.
std::string describeRuns(const FunctionChange &change) {
  return change.runLines.empty()
             ? ""
             : fmt::format(" (RUN at {})", change.describeRunLines());
}

} // namespace

std::string codeSpan(StringRef text) {
  std::string line = shortened(text);
  std::string fence = fenceFor(line, "`");
  std::string padding = fence.size() > 1 || line.empty() ? " " : "";
  return fence + padding + line + padding + fence;
}

std::string foldedDiff(StringRef path, const FunctionChange &change) {
  std::string title;
  std::string body;
  for (const ReviewFlag &flag : change.flags) {
    title += fmt::format("<b>{}</b> ", flag.name().key);
    body += fmt::format("- {}, at {}line {}: {}\n", flag.name().title,
                        flag.side == ReviewFlag::Side::Old ? "old " : "",
                        flag.line, codeSpan(flag.text));
  }
  title += fmt::format(
      "{} in {}{}{}: {}",
      change.function.empty() ? "checks" : codeElement(change.function),
      codeElement(path),
      change.target.empty() ? "" : ", " + codeElement(change.target),
      describeRuns(change), change.describe());

  ArrayRef<std::string> excerpt = excerptOf(change);
  std::string diff;
  for (StringRef line : excerpt)
    diff += line.starts_with("@")
                ? "@@ " + shortened(line.drop_front()) + " @@\n"
                : shortened(line) + "\n";
  if (size_t left = change.diff.size() - excerpt.size())
    diff += fmt::format("@@ {} left out @@\n", countOf(left, "line"));
  std::string fence = fenceFor(diff, "```");
  return fmt::format(
      "<details><summary>{}</summary>\n\n{}{}{}diff\n{}{}\n\n</details>\n",
      title, body, body.empty() ? "" : "\n", fence, diff, fence);
}

std::string listedChange(StringRef path, const FunctionChange &change) {
  std::string flags;
  for (const ReviewFlag &flag : change.flags)
    flags += fmt::format("**{}** ", flag.name().key);
  return fmt::format("- {}{} in {}{}: {}\n", flags,
                     change.function.empty() ? "checks"
                                             : codeSpan(change.function),
                     codeSpan(path), describeRuns(change), change.describe());
}

} // namespace recheck::report
