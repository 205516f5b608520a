// Assembly, or bytes for the disassembler, with checks below each statement.

#include "Template.h"
#include "recheck/languages/Languages.h"
#include "recheck/languages/assembly/Statements.h"

namespace recheck::languages {
namespace {

/// Whether regeneration removes `line`: an old check, or a comment that LLVM's
/// script takes for generated, such as an empty one.
bool isDropped(const Line &line, StringRef comment,
               const SourceWithChecks &context) {
  StringRef text = StringRef(line.text).ltrim();
  if (isCheckOf(line, context.prefixes))
    return true;
  if (!text.consume_front(comment))
    return false;
  return text.empty() || text == "." ||
         (holdsBytes(context.path) && StringRef(line.text).contains("# COM: "));
}

Expected<SourceWithCheckSlots> layOut(const SourceWithChecks &context,
                                      Diagnostics & /*diagnostics*/) {
  if (context.options.sort && holdsBytes(context.path) &&
      !context.quirks.mcSortDisassembly)
    return makeError(ErrorCode::Unsupported, wholeFile,
                     "this release's script cannot --sort a .txt test")
        .withHint("--llvm-release 22 can");
  ArrayRef<AsmStatement> statements = statementsOf(context);
  StringRef comment = context.checkComment;
  size_t verbatim =
      context.quirks.mcTemplates ? templateExtent(context.lines) : 0;
  SourceWithCheckSlots outline;
  outline.reserve(context.lines.size() + statements.size());
  for (auto [index, line] : llvm::enumerate(context.lines)) {
    const CheckOptions &options = context.optionSpans.at(index);
    if (!options.enabled || index < verbatim ||
        !isDropped(line, comment, context))
      outline.emplace_back(line);
    if (statements.empty() || &line != &statements.front().lines.back())
      continue;
    unsigned number = statements.consume_front().lines.front().number;
    if (options.enabled)
      outline.emplace_back(CheckSlot{.line = number, .options = &options});
  }
  return outline;
}

std::vector<unsigned> sourceOrder(ArrayRef<Line> lines, StringRef path) {
  std::vector<unsigned> numbers;
  for (const AsmStatement &statement : findStatements(lines, path))
    if (!statement.isComment())
      numbers.push_back(statement.lines.front().number);
  return numbers;
}

class McTestLanguage final : public TestLanguage {
public:
  McTestLanguage() : TestLanguage(OutputSplitGranularity::Statement) {}

  Expected<std::optional<std::string>>
  expand(StringRef path, StringRef test, const Quirks &quirks) const override {
    if (!quirks.mcTemplates || !holdsAssembly(path))
      return std::nullopt;
    return expandTemplate(test);
  }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput>,
                                      exec::Runner &) const override {
    return layOut;
  }

  /// The output changes if `--sort` or `--unique` has reordered or dropped
  /// statements.
  bool changesOutput(StringRef path, ArrayRef<Line> before,
                     ArrayRef<Line> after,
                     ArrayRef<CompilerOutput>) const override {
    return sourceOrder(before, path) != sourceOrder(after, path);
  }
};

} // namespace

const TestLanguage &assemblyByStatement() {
  static const McTestLanguage language;
  return language;
}

} // namespace recheck::languages
