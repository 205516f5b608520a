// Checks above the definitions in a C-like source.

#include "../ChecksAtEnd.h"
#include "Layout.h"
#include "LineDependence.h"
#include "recheck/languages/Items.h"
#include "recheck/languages/Languages.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::languages {
namespace {

bool movesCode(ArrayRef<Line> lines) {
  return llvm::any_of(llvm::enumerate(lines), [](const auto &entry) {
    const Line &line = entry.value();
    StringRef code = StringRef(line.text).ltrim();
    return !code.empty() && !code.starts_with("//") &&
           line.number != entry.index() + 1;
  });
}

/// Whether the test seems to check a `!srcloc` node. That holds a byte offset,
/// which moves when a line above grows.
bool checksByteOffsets(ArrayRef<Line> lines) {
  auto mentions = [&](StringRef text) {
    return llvm::any_of(lines, [&](const Line &line) {
      return StringRef(line.text).contains(text);
    });
  };
  return mentions("!srcloc") && mentions("= !{i64 ");
}

/// Updates the line indices in `places` for `lines`, where lines may have been
/// added or removed. `numbers` has the line number of each old index.
CandidateCheckPositions movedInto(ArrayRef<Line> lines,
                                  CandidateCheckPositions places,
                                  ArrayRef<unsigned> numbers) {
  llvm::DenseMap<unsigned, size_t> indices;
  for (auto [index, line] : llvm::enumerate(lines))
    indices[line.number] = index;
  for (FunctionCheckPosition &place : places.ofScript)
    place.line = indices.at(numbers[place.line]);
  for (auto &[key, place] : places.others)
    place.line = indices.at(numbers[place.line]);
  return places;
}

class CLanguage final : public TestLanguage {
public:
  CLanguage() : TestLanguage(OutputSplitGranularity::Function) {}

  StringRef comment(StringRef /*path*/) const override { return "//"; }

  void markLiterals(Lines &lines) const override {
    languages::markLiterals(lines, SourceSyntax::C);
  }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &context,
                                      ArrayRef<CompilerOutput> compilations,
                                      exec::Runner &runner) const override {
    if (context.options.includeGeneratedFunctions)
      return [](const SourceWithChecks &edited, Diagnostics &) {
        return layOutWithChecksAtEnd(edited);
      };

    OldLabelChecks labels(context);
    // Checks of global variables go above the first function, even one that is
    // not printed.
    bool needsFirstPlace =
        context.options.checkGlobals == testfile::CheckGlobalsMode::All &&
        !compilations.empty() &&
        llvm::all_of(compilations, [](const CompilerOutput &run) {
          return run.functions.empty();
        });
    std::optional<CandidateCheckPositions> places;
    // Ignore a failure of the AST dump here. If there is no AST, as when the
    // source is IR, the checks of global variables can still go at the end.
    if (needsFirstPlace)
      places = llvm::expectedToOptional(
          findPlacesInAst(compilations, labels, context, runner));
    if (!places)
      places = findPlacesInText(compilations, labels, context);
    if (!places)
      if (Error error = findPlacesInAst(compilations, labels, context, runner)
                            .moveInto(places))
        return error;
    std::vector<unsigned> numbers;
    for (const Line &line : context.lines)
      numbers.push_back(line.number);
    return [places = std::move(*places), numbers = std::move(numbers),
            runs = compilations.vec()](
               const SourceWithChecks &edited,
               Diagnostics &diagnostics) -> Expected<SourceWithCheckSlots> {
      if (edited.options.includeGeneratedFunctions)
        return layOutWithChecksAtEnd(edited);
      return layOutSource(runs, movedInto(edited.lines, places, numbers),
                          OldLabelChecks(edited), edited, diagnostics);
    };
  }

  bool changesOutput(StringRef path, ArrayRef<Line> /*before*/,
                     ArrayRef<Line> after,
                     ArrayRef<CompilerOutput> compilations) const override {
    return checksByteOffsets(after) ||
           (movesCode(after) && mayDependOnLines(path, after, compilations));
  }
};

} // namespace

const TestLanguage &cFamily() {
  static const CLanguage language;
  return language;
}

} // namespace recheck::languages
