// Where checks go in a test written in MLIR.

#include "Expectations.h"
#include "Owners.h"
#include "Placement.h"
#include "recheck/languages/Languages.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"

#include <re2/re2.h>

namespace recheck::languages {
namespace {

SourceWithCheckSlots layOut(const SourceWithChecks &context,
                            ArrayRef<std::vector<std::string>> outputs) {
  mlir::Slots slots = mlir::placeUnits(outputs, context);
  SourceWithCheckSlots outline;
  auto addSlotsAbove = [&](size_t index) {
    if (auto found = slots.find(index); found != slots.end())
      llvm::append_range(outline, found->second);
  };
  bool droppedPrevious = false;
  for (auto [index, line] : llvm::enumerate(context.lines)) {
    addSlotsAbove(index);
    bool isSeparator = line.owner && line.owner->prefix.empty();
    droppedPrevious =
        context.optionSpans.at(index).enabled &&
        (isSeparator ? droppedPrevious || line.has(LineOwner::Role::Globals)
                     : isCheckOf(line, context.prefixes));
    if (!droppedPrevious)
      outline.emplace_back(line);
  }
  addSlotsAbove(context.lines.size());
  return outline;
}

/// Whether `check` may hold a line number, as in `line = 4`, `scopeLine: 4`,
/// `line 4` or `:4:2`.
bool mayHoldLineNumber(StringRef check) {
  static const RE2 number(R"([lL]ine(?: =|:)? ?\d|\d:\d)", RE2::Latin1);
  return RE2::PartialMatch({check.data(), check.size()}, number);
}

class MlirLanguage final : public TestLanguage {
public:
  MlirLanguage() : TestLanguage(OutputSplitGranularity::Function) {}

  StringRef comment(StringRef /*path*/) const override { return "//"; }

  /// Takes the comment marker from the RUN lines, since many languages are
  /// compiled to MLIR.
  StringRef commentIn(StringRef test) const override {
    return anyText().commentIn(test);
  }

  void refineOwners(Lines &lines, StringRef path) const override {
    // Only recheck's own checks count as generated. Those of MLIR's own
    // generator have to be read like hand-written checks.
    bool isGenerated = llvm::any_of(lines, [](const Line &line) {
      return line.has(LineOwner::Role::Header) &&
             StringRef(line.text).rtrim().ends_with(" recheck");
    });
    // Assign the checks of each `split-file` part separately, since each part
    // has its own `// -----` chunks.
    for (llvm::MutableArrayRef<Line> rest = lines; !rest.empty();) {
      size_t size = 1;
      while (size < rest.size() && !startsOwnPart(rest.drop_front(size)))
        ++size;
      mlir::assignUnits(rest.take_front(size), path, isGenerated);
      rest = rest.drop_front(size);
    }
  }

  std::vector<DefinedFunction>
  findFunctions(const SourceWithChecks &context) const override {
    const mlir::ParsedMlirSource &source = mlir::ParsedMlirSource::of(context);
    std::vector<DefinedFunction> functions;
    // List no functions if the test has an `expected-error`. A chunk that is
    // meant to fail prints nothing, so its functions would seem to be missing.
    if (llvm::any_of(context.lines, [](const Line &line) {
          return StringRef(line.text).contains("expected-error");
        }))
      return functions;
    for (const mlir::ParsedMlirSource::Definition &definition :
         source.definitions())
      if (definition.item->sort == mlir::MlirTopLevelItem::Sort::Symbol &&
          !definition.item->isScript)
        functions.push_back({definition.item->name,
                             context.lines[definition.firstLine()].number});
    return functions;
  }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput> compilations,
                                      exec::Runner &) const override {
    std::vector<std::vector<std::string>> outputs;
    for (const CompilerOutput &compilation : compilations)
      outputs.push_back(compilation.functions);
    return [outputs = std::move(outputs)](const SourceWithChecks &context,
                                          Diagnostics &) {
      return layOut(context, outputs);
    };
  }

  bool changesOutput(StringRef path, ArrayRef<Line> before,
                     ArrayRef<Line> after,
                     ArrayRef<CompilerOutput>) const override {
    // Assume that the output changes if the source is not MLIR or IR, since its
    // language may not allow a comment where the checks were added.
    return (!path.ends_with(".mlir") && !path.ends_with(".ll")) ||
           !mlir::keepsExpectations(before, after) ||
           llvm::any_of(after, [](const Line &line) {
             return line.isAdded() && mayHoldLineNumber(line.text);
           });
  }

private:
  /// Whether the first of `lines` starts a `split-file` part that holds its own
  /// checks.
  static bool startsOwnPart(ArrayRef<Line> lines) {
    std::optional<StringRef> name = testfile::partStartedBy(lines.front().text);
    if (!name)
      return false;
    const Line *check = llvm::find_if(
        lines, [](const Line &line) { return line.owner != nullptr; });
    return check != lines.end() && check->owner->unit.part == *name;
  }
};

} // namespace

const TestLanguage &mlirSource() {
  static const MlirLanguage language;
  return language;
}

} // namespace recheck::languages
