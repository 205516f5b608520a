// A source in any language, such as Fortran, D or Rust, that is compiled to IR,
// assembly or MLIR.

#include "Definitions.h"
#include "recheck/languages/Languages.h"
#include "recheck/languages/text/Checks.h"
#include "recheck/support/Sequence.h"
#include "recheck/support/Text.h"

#include <list>

namespace recheck::languages {
namespace {

/// The source without the old checks, and without the bare comments after them.
Lines withoutOldChecks(const SourceWithChecks &context) {
  Lines kept;
  bool followsCheck = false;
  for (auto [index, line] : llvm::enumerate(context.lines)) {
    StringRef text = StringRef(line.text).trim();
    bool isSeparator = text.consume_front(context.checkComment) &&
                       (text == "." || (text.empty() && followsCheck));
    followsCheck = context.optionSpans.at(index).enabled &&
                   (isSeparator || holdsOnlyCheck(line, context.prefixes));
    if (!followsCheck)
      kept.push_back(line);
  }
  return kept;
}

/// A function, and the index of the line that its checks go above.
struct FunctionWithCheckPosition {
  std::string name;
  size_t above = 0;
};

/// Chooses the line above which each function's checks go. FileCheck needs them
/// in the order of the output. So as many as possible go above their
/// definitions, and the others just before the next such block, or else at the
/// end.
class FunctionCheckPlacer {
public:
  FunctionCheckPlacer(ArrayRef<Line> lines, StringRef comment)
      : end(lines.size()), definitions(findDefinitionLines(lines, comment)) {}

  void add(ArrayRef<std::string> functions) {
    llvm::StringMap<size_t> overloadsSeen;
    std::vector<std::optional<size_t>> lines;
    for (const std::string &name : functions)
      lines.push_back(lineOf(name, overloadsSeen));
    dropThoseOutOfOrder(lines);

    auto next = placed.end();
    size_t above = end;
    for (auto [name, line] : llvm::reverse(llvm::zip(functions, lines))) {
      if (auto known = positions.find(name); known != positions.end()) {
        next = known->second;
        above = next->above;
        continue;
      }
      above = std::min(line.value_or(above), above);
      while (next != placed.begin() && std::prev(next)->above > above)
        --next;
      next = positions[name] = placed.insert(next, {name, above});
    }
  }

  /// The functions that have a place, in the order of the file.
  std::list<FunctionWithCheckPosition> placed;

private:
  /// `lines` has the source line of each function, in the order of the output.
  /// Unsets as few as possible so that the rest ascend. Of two swapped
  /// functions, the one that is printed first keeps its line.
  void dropThoseOutOfOrder(std::vector<std::optional<size_t>> &lines) const {
    std::vector<size_t> candidates;
    std::vector<size_t> keys;
    for (size_t index = lines.size(); index-- > 0;)
      if (lines[index]) {
        candidates.push_back(index);
        keys.push_back(((end - *lines[index] + 1) * lines.size()) - index);
      }
    std::vector<std::optional<size_t>> kept(lines.size());
    for (size_t chosen : longestIncreasing(keys))
      kept[candidates[chosen]] = lines[candidates[chosen]];
    lines = std::move(kept);
  }

  /// The line above which the checks of `symbol` would go, if one is known.
  /// Overloads take the definitions of their name in turn.
  std::optional<size_t> lineOf(StringRef symbol,
                               llvm::StringMap<size_t> &overloadsSeen) const {
    if (auto known = positions.find(symbol); known != positions.end())
      return known->second->above;
    for (const std::string &name : identifiersInSymbol(symbol))
      if (auto found = definitions.find(name); found != definitions.end())
        return found
            ->second[std::min(overloadsSeen[name]++, found->second.size() - 1)];
    return std::nullopt;
  }

  size_t end;
  llvm::StringMap<std::vector<size_t>> definitions;
  llvm::StringMap<std::list<FunctionWithCheckPosition>::iterator> positions;
};

SourceWithCheckSlots
layOutAnySource(const SourceWithChecks &context,
                ArrayRef<std::vector<std::string>> outputs) {
  Lines lines = withoutOldChecks(context);
  FunctionCheckPlacer placer(lines, context.checkComment);
  for (ArrayRef<std::string> functions : outputs)
    placer.add(functions);

  // A module's metadata names the host and the compiler's version, so globals
  // are checked only on request.
  const CheckOptions *options = &context.optionSpans.last();
  SourceWithCheckSlots outline;
  auto addGlobals = [&](CheckSlot::Holds holds) {
    if (context.options.checkGlobals)
      outline.emplace_back(CheckSlot{.holds = holds, .options = options});
  };
  auto function = placer.placed.begin();
  for (size_t index = 0; index <= lines.size(); ++index) {
    for (; function != placer.placed.end() && function->above == index;
         ++function) {
      if (function == placer.placed.begin())
        addGlobals(CheckSlot::Holds::LeadingGlobals);
      outline.emplace_back(
          CheckSlot{.name = function->name,
                    .line = index < lines.size() ? lines[index].number : 0,
                    .options = options});
    }
    if (index < lines.size())
      outline.emplace_back(lines[index]);
  }
  addGlobals(CheckSlot::Holds::TrailingGlobals);
  return outline;
}

class GenericSourceLanguage final : public TestLanguage {
public:
  GenericSourceLanguage() : TestLanguage(OutputSplitGranularity::Function) {}

  StringRef comment(StringRef path) const override {
    return anyText().comment(path);
  }

  StringRef commentIn(StringRef test) const override {
    return anyText().commentIn(test);
  }

  Expected<CheckSlotPlacement> survey(const SourceWithChecks &,
                                      ArrayRef<CompilerOutput> compilations,
                                      exec::Runner &) const override {
    std::vector<std::vector<std::string>> outputs;
    for (const CompilerOutput &compilation : compilations)
      outputs.push_back(compilation.functions);
    return [outputs = std::move(outputs)](const SourceWithChecks &context,
                                          Diagnostics &) {
      return layOutAnySource(context, outputs);
    };
  }

  /// Always true, since we cannot tell whether the output has line numbers, or
  /// whether the language takes a comment where we put it.
  bool changesOutput(StringRef, ArrayRef<Line>, ArrayRef<Line>,
                     ArrayRef<CompilerOutput>) const override {
    return true;
  }
};

} // namespace

const TestLanguage &anySource() {
  static const GenericSourceLanguage language;
  return language;
}

} // namespace recheck::languages
