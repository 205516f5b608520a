// Assembly for llvm-mca, with the checks of its report at the end. This follows
// LLVM's script step for step; see NOTICE.

#include "recheck/languages/Languages.h"
#include "recheck/languages/assembly/Statements.h"
#include "recheck/testfile/Footer.h"

namespace recheck::languages {
namespace {

/// `lines` without the generated checks of `prefixes`, with every indentation
/// two spaces deep, and with no blank line after another or at the end.
Lines tidySource(ArrayRef<Line> lines, const PrefixSet &prefixes) {
  Lines kept;
  PrefixSet reserved;
  auto endsInBlank = [&] { return !kept.empty() && kept.back().text.empty(); };
  for (const Line &line : lines) {
    std::optional<filecheck::Directive> check =
        filecheck::parseComment(line.text);
    if (check && reservesPrefix(line, *check))
      reserved.insert(check->prefix);
    if (check && prefixes.contains(check->prefix) &&
        !reserved.contains(check->prefix))
      continue;
    StringRef text = StringRef(line.text).ltrim();
    if (text != ";" && text != ";." && (!text.empty() || !endsInBlank()))
      kept.push_back({(text.size() < line.text.size() ? "  " : "") + text.str(),
                      line.number, line.inLiteral, line.owner});
  }
  // Remove the list of unused prefixes. LLVM's llvm-mca script never writes
  // one, so it is recheck's own, and is written again if needed.
  removeFooter(kept);
  if (endsInBlank())
    kept.pop_back();
  return kept;
}

class McaTestLanguage final : public TestLanguage {
public:
  McaTestLanguage() : TestLanguage(OutputSplitGranularity::Paragraph) {}

  StringRef comment(StringRef /*path*/) const override { return "#"; }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput>,
                                      exec::Runner &) const override {
    return [](const SourceWithChecks &context, Diagnostics &) {
      Lines source = tidySource(context.lines, context.prefixes);
      SourceWithCheckSlots outline(std::make_move_iterator(source.begin()),
                                   std::make_move_iterator(source.end()));
      outline.emplace_back(CheckSlot{.holds = CheckSlot::Holds::AllUnits,
                                     .options = &context.options});
      return outline;
    };
  }
};

} // namespace

const TestLanguage &assemblyWithReport() {
  static const McaTestLanguage language;
  return language;
}

} // namespace recheck::languages
