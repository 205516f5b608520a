#include "Plan.h"

#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {

Diagnostic leaveToPerson(const TokenizedCheck &check, StringRef reason,
                         const IndexedOutput &output, ArrayRef<size_t> lines) {
  constexpr size_t longest = 400;
  std::string head =
      fmt::format("{}{}:", check.directive.prefix, check.directive.suffix);
  std::vector<std::pair<std::string, StringRef>> rows = {
      {head, check.directive.pattern}};
  for (size_t line : lines)
    rows.emplace_back(fmt::format("output {}:", line + 1),
                      output.shown(output.trimmedLine(line)));
  size_t width = 0;
  for (const auto &row : rows)
    width = std::max(width, row.first.size());
  std::string message = fmt::format("cannot mend: {}", reason);
  for (const auto &[name, text] : rows)
    message +=
        fmt::format("\n  {:>{}} {}{}", name, width,
                    printable(replaceAll(text.take_front(longest), "\t", " ")),
                    text.size() > longest ? "..." : "");
  return makeError(ErrorCode::CheckFails, check.line, "{}", message);
}

} // namespace recheck::edits::mending
