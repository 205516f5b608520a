#include "Layout.h"

#include "Symbols.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"

#include "llvm/ADT/SetVector.h"

#include <list>
#include <numeric>

namespace recheck::languages {
namespace {

/// For each line, the line above which its checks can go. That is the line
/// itself, unless checks there would separate a comment such as
/// `expected-error@+1` from its target.
std::vector<size_t> findSafeLines(const SourceWithChecks &context) {
  ArrayRef<Line> lines = context.lines;
  std::vector<size_t> safe(lines.size() + 1);
  std::iota(safe.begin(), safe.end(), 0);
  for (auto [index, line] : llvm::enumerate(lines))
    for (StringRef rest = line.text;
         rest.contains('@') && rest.contains("//");) {
      auto [before, after] = rest.split('@');
      rest = after;
      bool isBelow = after.consume_front("+");
      size_t distance = 0;
      if (!before.contains('-') || (!isBelow && !after.consume_front("-")) ||
          after.consumeInteger(10, distance) ||
          distance > (isBelow ? lines.size() - index - 1 : index) ||
          isCheckOf(line, context.prefixes))
        continue;
      size_t top = isBelow ? index : index - distance;
      // Keep new checks from going between an `expected-*` comment and its
      // target, unless old checks are there already. The comment's offset then
      // counts those lines, so the checks must stay there.
      if (llvm::none_of(lines.slice(top, distance), [&](const Line &inside) {
            return isCheckOf(inside, context.prefixes);
          }))
        for (size_t inside = top + 1; inside <= top + distance; ++inside)
          safe[inside] = std::min(safe[inside], top);
    }
  for (size_t &target : safe)
    target = safe[target];
  return safe;
}

/// Chooses the slot for each function's checks in a C-like source.
class CCheckSlotPlacer {
public:
  CCheckSlotPlacer(const CandidateCheckPositions &places,
                   const OldLabelChecks &labels,
                   const SourceWithChecks &context)
      : places(places), labels(labels), context(context) {}

  /// Adds the places where LLVM's script puts checks. If a function has
  /// several, its first definition gets the checks, since a second block could
  /// never match. The other places stay in the list, but get no checks.
  Error addScriptPlaces() {
    for (const FunctionCheckPosition &place : places.ofScript) {
      Expected<bool> selected = isSelected(place);
      if (!selected)
        return selected.takeError();
      if (!*selected) {
        excluded.insert(place.function);
        continue;
      }
      auto position = chosen.insert(chosen.end(), place);
      auto [entry, isNew] = positions.try_emplace(place.function, position);
      if (!isNew && position->hasBody && !entry->second->hasBody)
        std::swap(entry->second, position);
      if (!isNew)
        position->function.clear();
    }
    return Error::success();
  }

  /// Adds places for the functions of `run` that LLVM's script misses.
  /// FileCheck needs the order of the output, so a function's checks go above
  /// its definition only if that lies between the places of its neighbours.
  Error addOtherPlaces(const CompilerOutput &run) {
    std::vector<Position> limits(run.functions.size() + 1, chosen.end());
    for (size_t index = run.functions.size(); index-- > 0;) {
      auto found = positions.find(run.functions[index]);
      limits[index] =
          found == positions.end() ? limits[index + 1] : found->second;
    }
    size_t previousLine = 0;
    for (auto [function, limit] : llvm::zip(run.functions, limits)) {
      if (Error error = addIfWanted(function, previousLine, limit))
        return error;
      if (auto found = positions.find(function); found != positions.end())
        previousLine = found->second->line;
    }
    return Error::success();
  }

  SourceWithCheckSlots outline() const {
    std::vector<size_t> safeLines = findSafeLines(context);
    SourceWithCheckSlots outline;
    auto place = chosen.begin();
    auto addSlots = [&](size_t index, unsigned number) {
      for (; place != chosen.end() && safeLines[place->line] == index;
           ++place) {
        dropBareComments(outline);
        if (place == chosen.begin())
          outline.emplace_back(
              CheckSlot{.holds = CheckSlot::Holds::LeadingGlobals,
                        .options = &optionsAt(index)});
        outline.emplace_back(
            CheckSlot{.name = place->function,
                      .line = number,
                      .options = &optionsAt(index),
                      .sharesLine = number != 0 && place != chosen.begin() &&
                                    std::prev(place)->line == place->line});
      }
    };
    for (auto [index, line] : llvm::enumerate(context.lines)) {
      addSlots(index, line.number);
      if (!optionsAt(index).enabled ||
          !(isCheckOf(line, context.prefixes) || isGlobalsSeparator(line)))
        outline.emplace_back(line);
    }
    addSlots(context.lines.size(), 0);
    // If no function gets checks, put the checks of global variables at the
    // end. LLVM's script writes them only above a function.
    if (chosen.empty())
      outline.emplace_back(CheckSlot{.holds = CheckSlot::Holds::LeadingGlobals,
                                     .options = &context.optionSpans.last()});
    outline.emplace_back(CheckSlot{.holds = CheckSlot::Holds::TrailingGlobals,
                                   .options = &context.optionSpans.last()});
    return outline;
  }

  void reportUnchecked(Diagnostics &diagnostics) const {
    if (!unchecked.empty())
      diagnostics.push_back(passedOverNote(
          std::vector<std::string>(unchecked.begin(), unchecked.end())));
  }

private:
  using Position = std::list<FunctionCheckPosition>::iterator;

  const CheckOptions &optionsAt(size_t line) const {
    return context.optionSpans.at(line);
  }

  Expected<bool> isSelected(const FunctionCheckPosition &place) {
    const CheckOptions &options = optionsAt(place.line);
    if (!options.enabled || (place.line < context.lines.size() &&
                             context.lines[place.line].inLiteral))
      return false;
    auto [entry, isNew] = patterns.try_emplace(&options);
    if (isNew)
      for (const std::string &pattern : options.functionPatterns)
        if (Error error = UserRegex::compile(pattern).moveInto(
                entry->second.emplace_back()))
          return error;
    if (entry->second.empty())
      return true;
    return anyFoundIn(entry->second, place.spelling);
  }

  Error addIfWanted(StringRef function, size_t previousLine, Position limit) {
    if (positions.contains(function) || excluded.contains(function) ||
        labels.isHandWritten(function))
      return Error::success();
    size_t lastLine =
        limit == chosen.end() ? context.lines.size() : limit->line;
    FunctionCheckPosition place{lastLine, "",
                                spellingOf(function).value_or(function.str())};
    if (auto found = places.others.find(variantKeyOf(function));
        found != places.others.end())
      place = found->second;
    Expected<bool> selected = isSelected(place);
    if (!selected || !*selected)
      return selected.takeError();
    if (!context.options.allFunctions && labels.linesOf(function).empty() &&
        !testfile::isDataUnit(function)) {
      unchecked.insert(function);
      return Error::success();
    }

    place.function = function;
    if (place.line < previousLine || place.line > lastLine)
      place.line = lastLine;
    while (limit != chosen.begin() && std::prev(limit)->line > place.line)
      --limit;
    positions[function] = chosen.insert(limit, std::move(place));
    return Error::success();
  }

  static void dropBareComments(SourceWithCheckSlots &outline) {
    while (!outline.empty()) {
      const auto *line = std::get_if<Line>(&outline.back());
      if (line == nullptr || !isBareComment(*line))
        return;
      outline.pop_back();
    }
  }

  const CandidateCheckPositions &places;
  const OldLabelChecks &labels;
  const SourceWithChecks &context;
  /// The places chosen for checks, in the order of the file.
  std::list<FunctionCheckPosition> chosen;
  llvm::StringMap<Position> positions;
  /// The functions that `--functions` or `--disable` rules out.
  llvm::StringSet<> excluded;
  llvm::SetVector<StringRef> unchecked;
  llvm::DenseMap<const CheckOptions *, std::vector<UserRegex>> patterns;
};

} // namespace

Expected<SourceWithCheckSlots>
layOutSource(ArrayRef<CompilerOutput> runs,
             const CandidateCheckPositions &places,
             const OldLabelChecks &labels, const SourceWithChecks &context,
             Diagnostics &diagnostics) {
  CCheckSlotPlacer layout(places, labels, context);
  if (Error error = layout.addScriptPlaces())
    return error;
  for (const CompilerOutput &run : runs)
    if (Error error = layout.addOtherPlaces(run))
      return error;
  layout.reportUnchecked(diagnostics);
  return layout.outline();
}

} // namespace recheck::languages
