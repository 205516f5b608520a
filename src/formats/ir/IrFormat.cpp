// Checks of LLVM IR.

#include "../common/Labels.h"
#include "Declarations.h"
#include "IrFunctions.h"
#include "IrWriter.h"
#include "recheck/formats/Formats.h"

namespace recheck::formats {
namespace {

bool namesDependOnFirstStage(const GeneratedRunLine &run,
                             const SourceWithChecks &context) {
  return context.quirks.typedTbaaNames &&
         context.quirks.script.typesFromFirstStage &&
         run.source->producers.size() > 1 &&
         StringRef(run.output->text).contains("!tbaa !");
}

class IrFormat final : public OutputFormat {
public:
  IrFormat()
      : OutputFormat({.name = "IR",
                      .instructions = LanguageOfCheckedCode::IR,
                      .hasGlobals = true,
                      .keepsOldNames = true}) {}

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &runner) const override {
    Expected<OutputUnits> units = findIrFunctions(run.output->text, context);
    if (units && context.options.checkData)
      addDeclarations(run.output->text, *units);
    if (!units || !namesDependOnFirstStage(run, context))
      return units;
    Expected<PipelineResult> first =
        runner.runBeside(*run.source, run.source->producers.front());
    if (!first)
      return first.takeError();
    auto output = std::make_shared<const std::string>(std::move(first->output));
    for (OutputUnit &unit : *units)
      unit.firstStage = output;
    return units;
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    return makeIrWriter(runs, context, repairs);
  }

  std::string unitInLabel(StringRef pattern) const override {
    return symbolInLabel(pattern);
  }

  bool leadsIntoLabel(StringRef pattern) const override {
    return pattern.starts_with("Function Attrs:");
  }

  std::optional<OutputUnit>
  reconcile(const OutputUnit &kept, const OutputUnit &next,
            const SourceWithChecks &context) const override {
    if (kept.hasSameData(next) &&
        differOnlyInArgumentNames(kept, next, context))
      return next;
    return std::nullopt;
  }

  Error addWarnings(ArrayRef<const GeneratedRunLine *> runs,
                    const SourceWithChecks &context,
                    Diagnostics &diagnostics) const override {
    if (!context.options.checkData)
      return Error::success();
    Lines unused;
    for (auto side :
         {CheckSlot::Holds::LeadingGlobals, CheckSlot::Holds::TrailingGlobals})
      for (const GeneratedRunLine *run :
           writeOuterDeclarations(runs, side, context, unused))
        diagnostics.push_back(
            makeWarning(run->line,
                        "some declarations stay unchecked, since the RUN lines "
                        "that share its prefixes print others")
                .withHint("give this RUN line a prefix of its own"));
    return Error::success();
  }

  /// True for the check of a global variable, since globals often come out in
  /// another order from run to run.
  bool oftenVaries(const testfile::Check &check) const override {
    return check.kind == filecheck::DirectiveKind::Plain &&
           check.pattern.starts_with("@");
  }
};

} // namespace

const OutputFormat &llvmIr() {
  static const IrFormat format;
  return format;
}

} // namespace recheck::formats
