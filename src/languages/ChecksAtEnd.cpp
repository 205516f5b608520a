#include "ChecksAtEnd.h"

namespace recheck::languages {

SourceWithCheckSlots layOutWithChecksAtEnd(const SourceWithChecks &context) {
  SourceWithCheckSlots outline;
  for (auto [index, line] : llvm::enumerate(context.lines)) {
    StringRef text = StringRef(line.text).ltrim();
    bool stale =
        text.consume_front(context.checkComment) &&
        (text.empty() || text == "." || isCheckOf(line, context.prefixes));
    if (!stale || line.inLiteral || !context.optionSpans.at(index).enabled)
      outline.emplace_back(line);
  }
  using enum CheckSlot::Holds;
  for (CheckSlot::Holds holds : {LeadingGlobals, AllUnits, TrailingGlobals})
    if (holds == AllUnits || context.quirks.script.checksGlobals)
      outline.emplace_back(
          CheckSlot{.holds = holds, .options = &context.optionSpans.last()});
  return outline;
}

} // namespace recheck::languages
