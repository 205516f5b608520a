#include "recheck/report/Record.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::report {

bool ReviewFlag::pointsAt(StringRef diffLine) const {
  // In the diff, a hand-written check may have its suffix before the pattern,
  // as in `NOT: call`.
  return diffLine.consume_front(side == Side::Old ? "-" : "+") &&
         diffLine.consume_back(text) &&
         (diffLine.empty() || diffLine.ends_with(": "));
}

std::string FunctionChange::describe() const {
  std::string text = nameOf(changeClass).title.str();
  if (function == expectationsName && isComparable())
    text = "other expected diagnostics";
  if (isComparable() && before != after)
    text += fmt::format(" ({} to {})", before, after);
  text += describeCycles();
  if (cause == ChangeCause::Both)
    text += "; it was also stale";
  return inputChanged ? text + "; the input changed too" : text;
}

std::string FunctionChange::describeRunLines() const {
  return fmt::format("line{} {}", runLines.size() == 1 ? "" : "s",
                     llvm::join(llvm::map_range(runLines,
                                                [](unsigned line) {
                                                  return std::to_string(line);
                                                }),
                                ", "));
}

std::string FunctionChange::describeCycles() const {
  return cycles ? fmt::format("; {} to {} cycles (static estimate)",
                              cycles->before, cycles->after)
                : "";
}

std::tuple<size_t, int, ChangeClass, int, unsigned>
FunctionChange::rank() const {
  return {isFlagged() ? static_cast<size_t>(flags.front().kind)
                      : flagNames.size(),
          cycles ? -static_cast<int>(cycles->loss()) : 0, changeClass,
          isComparable() ? -growth() : 0, before};
}

} // namespace recheck::report
