// A source of which we know only how its RUN lines are commented out.

#include "recheck/languages/Languages.h"
#include "recheck/languages/text/Checks.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Footer.h"

#include "llvm/Support/Path.h"

namespace recheck::languages {
namespace {

class TextLanguage final : public TestLanguage {
public:
  TextLanguage() : TestLanguage(OutputSplitGranularity::Whole) {}

  /// Guesses the comment marker from the extension. This serves tests whose RUN
  /// lines have no marker, or stand in a block comment.
  StringRef comment(StringRef path) const override {
    StringRef extension = llvm::sys::path::extension(path);
    if (extension == ".ll")
      return ";";
    if (extension == ".wat" || extension == ".wast")
      return ";;";
    if (extension.equals_insensitive(".f90"))
      return "!";
    return llvm::is_contained({".c", ".cc", ".cl", ".cpp", ".cu", ".d", ".go",
                               ".h", ".m", ".mlir", ".mm", ".rs", ".swift",
                               ".td", ".zig"},
                              extension)
               ? "//"
               : "#";
  }

  StringRef commentIn(StringRef test) const override {
    test.consume_front(byteOrderMark);
    if (!test.contains("RUN:"))
      return "";
    StringRef above = test.split("RUN:").first;
    StringRef opening = above.substr(above.rfind('\n') + 1).ltrim();
    // ARM's assembler takes `//` as well as `@`. Use `//`, as MC tests do.
    // recheck can resolve merge conflicts among `//` checks, but not `@` ones.
    if (opening.starts_with("@"))
      return "//";
    // If the RUN line starts with `;;`, use that, since a single `;` is no
    // comment in WebAssembly's text format. Not in IR, where `;;` marks prose.
    if (opening.starts_with(";;") && !test.contains("\ndefine "))
      return ";;";
    for (StringRef marker : {"//", ";", "#", "!", "--", "%"})
      if (opening.starts_with(marker))
        return marker;
    return "";
  }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput>,
                                      exec::Runner &) const override {
    return [](const SourceWithChecks &context, Diagnostics &) {
      SourceWithCheckSlots outline;
      for (auto [index, line] : llvm::enumerate(context.lines))
        if (!opensFooter(line) && (!holdsOnlyCheck(line, context.prefixes) ||
                                   !context.optionSpans.at(index).enabled))
          outline.emplace_back(line);
      return outline;
    };
  }
};

} // namespace

bool holdsOnlyCheck(const Line &line, const PrefixSet &prefixes) {
  StringRef rest = line.text;
  StringRef marker = consumeWhile(rest, std::not_fn(isWordChar)).trim();
  // Only one comment marker may stand before the prefix. That rules out a line
  // with code, such as `}; // CHECK: };`.
  return line.owner && prefixes.contains(line.owner->prefix) &&
         rest.starts_with(line.owner->prefix) &&
         (marker == "/*" ||
          (llvm::all_equal(marker) && marker.ltrim("/;#!-%@*").empty()));
}

const TestLanguage &anyText() {
  static const TextLanguage language;
  return language;
}

} // namespace recheck::languages
