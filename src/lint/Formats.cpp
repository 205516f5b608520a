// A finding for a terminal, for GitHub and as JSON.

#include "recheck/lint/Lint.h"

#include "recheck/support/Json.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FormatVariadic.h"

namespace recheck::lint {
namespace {

std::string escapeForGitHub(StringRef text, StringRef special) {
  std::string escaped;
  for (unsigned char c : text)
    escaped += c == '%' || c < ' ' || special.contains(static_cast<char>(c))
                   ? fmt::format("%{:02X}", c)
                   : std::string(1, static_cast<char>(c));
  return escaped;
}

} // namespace

std::string formatFinding(const LintFinding &finding, StringRef path,
                          bool color) {
  constexpr size_t mostColumns = 160;
  auto shown = [](StringRef part) {
    return printable(replaceAll(part, "\t", " "));
  };
  StringRef line = StringRef(finding.text).rtrim();
  std::string caret(shown(line.take_front(finding.column)).size(), ' ');
  caret +=
      "^" +
      std::string(std::clamp<size_t>(finding.length, 1, mostColumns) - 1, '~');
  return formatDiagnostic(makeWarning(finding.line, "{} [{}]", finding.message,
                                      finding.ruleName()),
                          path, color) +
         fmt::format("  {}\n  {}\n  {}\n",
                     shown(line.take_front(finding.column + mostColumns)),
                     paint(caret, TerminalStyle::Added, color),
                     printable(finding.hint));
}

std::string formatAnnotation(const LintFinding &finding, StringRef path) {
  return fmt::format(
      "::warning file={},line={},col={},title={}::{}\n",
      escapeForGitHub(path, ",:"), finding.line, finding.column + 1,
      finding.ruleName(),
      escapeForGitHub(finding.message + "\n" + finding.hint, ""));
}

std::string formatJson(const LintFinding &finding, StringRef path) {
  llvm::json::Object object{
      {"path", jsonText(path)},        {"line", finding.line},
      {"column", finding.column + 1},  {"length", finding.length},
      {"rule", finding.ruleName()},    {"message", jsonText(finding.message)},
      {"hint", jsonText(finding.hint)}};
  if (finding.replacement)
    object["replacement"] = jsonText(*finding.replacement);
  return llvm::formatv("{0}", llvm::json::Value(std::move(object)));
}

} // namespace recheck::lint
