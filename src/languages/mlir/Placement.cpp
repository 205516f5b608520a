#include "Placement.h"

#include "Expectations.h"
#include "recheck/support/Sequence.h"
#include "recheck/support/Text.h"

namespace recheck::languages::mlir {
namespace {

using Holds = CheckSlot::Holds;

class MlirCheckSlotPlacer {
public:
  explicit MlirCheckSlotPlacer(const SourceWithChecks &context)
      : context(context), source(ParsedMlirSource::of(context)),
        safePlaces(findSafePlaces(context.lines)) {}

  void add(ArrayRef<std::string> units) {
    std::vector<StringRef> wanted;
    for (const std::string &unit : units)
      if (isEnabled(unit))
        wanted.emplace_back(unit);
    placeAtDefinitions(wanted);
    for (ArrayRef<StringRef> rest = wanted; !rest.empty();) {
      size_t chunk = source.chunkOfUnit(rest.front());
      ArrayRef<StringRef> same = rest.take_while(
          [&](StringRef unit) { return source.chunkOfUnit(unit) == chunk; });
      placeBesideNeighbours(same, chunk);
      rest = rest.drop_front(same.size());
    }
  }

  /// Adds places above and below each chunk's functions, for the checks of
  /// globals when the MLIR is translated to LLVM IR, and gives all places.
  Slots finish() {
    size_t begin = 0;
    for (auto [index, chunk] : llvm::enumerate(source.chunks())) {
      auto first = slots.lower_bound(std::exchange(begin, chunk.end + 1));
      size_t top = first != slots.end() && first->first <= chunk.end
                       ? first->first
                       : startOf(index).above;
      size_t bottom = endOf(index).above;
      slots[top].push_front(globals(Holds::LeadingGlobals, index, top));
      slots[bottom].push_back(globals(Holds::TrailingGlobals, index, bottom));
    }
    return std::move(slots);
  }

private:
  struct Place {
    size_t above;
    std::list<CheckSlot>::iterator slot;
  };

  CheckSlot globals(Holds holds, size_t chunk, size_t above) const {
    return {.holds = holds,
            .name = ParsedMlirSource::nameOfChunk(chunk),
            .options = &context.optionSpans.at(above)};
  }

  bool isEnabled(StringRef unit) const {
    const ParsedMlirSource::Definition *definition =
        source.definitionOfUnit(unit);
    return definition == nullptr ||
           context.optionSpans.at(definition->firstLine()).enabled;
  }

  /// Places as many of `units` above their definitions as is possible without
  /// changing their order.
  void placeAtDefinitions(ArrayRef<StringRef> units) {
    std::vector<std::pair<StringRef, size_t>> candidates;
    std::vector<size_t> keys;
    for (auto [index, unit] : llvm::enumerate(units)) {
      auto place = places.find(unit);
      const ParsedMlirSource::Definition *definition =
          source.definitionOfUnit(unit);
      if (place == places.end() && definition == nullptr)
        continue;
      size_t above = place != places.end()
                         ? place->second.above
                         : safePlaces[definition->firstLine()];
      candidates.emplace_back(unit, above);
      keys.push_back((above * units.size()) + index);
    }
    for (size_t index : longestIncreasing(keys))
      if (auto [unit, above] = candidates[index]; !places.contains(unit))
        insert(unit, lastAbove(above));
  }

  /// Puts the checks of each operation that has no place yet next to those of
  /// its neighbours in the output. `units` are the operations of one `// -----`
  /// chunk.
  void placeBesideNeighbours(ArrayRef<StringRef> units, size_t chunk) {
    const StringRef *placed = llvm::find_if(
        units, [&](StringRef unit) { return places.contains(unit); });
    Place next = placed != units.end() ? places.at(*placed) : startOf(chunk);
    for (const StringRef &unit : units) {
      if (unit.starts_with(trailingAliases) && &unit == &units.back())
        next = endOf(chunk);
      auto known = places.find(unit);
      next = known != places.end() ? known->second : insert(unit, next);
      ++next.slot;
    }
  }

  Place lastAbove(size_t line) { return {line, slots[line].end()}; }

  /// The place above the chunk's first operation, or else at the chunk's end.
  Place startOf(size_t chunk) {
    for (const MlirTopLevelItem &item : source.chunks()[chunk].items)
      if (item.sort != MlirTopLevelItem::Sort::Aliases)
        return lastAbove(safePlaces[item.statements.front().line]);
    return endOf(chunk);
  }

  Place endOf(size_t chunk) {
    size_t end = source.chunks()[chunk].end;
    while (end > 0 && StringRef(context.lines[end - 1].text).trim().empty())
      --end;
    return lastAbove(safePlaces[end]);
  }

  Place insert(StringRef unit, Place before) {
    CheckSlot slot{.name = unit.str(),
                   .options = &context.optionSpans.at(before.above)};
    if (before.above < context.lines.size()) {
      const Line &line = context.lines[before.above];
      slot.line = line.number;
      slot.indent = indentOf(line.text).size();
    }
    return places[unit] = {before.above, slots[before.above].insert(
                                             before.slot, std::move(slot))};
  }

  const SourceWithChecks &context;
  const ParsedMlirSource &source;
  std::vector<size_t> safePlaces;
  llvm::StringMap<Place> places;
  Slots slots;
};

} // namespace

Slots placeUnits(ArrayRef<std::vector<std::string>> outputs,
                 const SourceWithChecks &context) {
  MlirCheckSlotPlacer placer(context);
  for (ArrayRef<std::string> units : outputs)
    placer.add(units);
  return placer.finish();
}

} // namespace recheck::languages::mlir
