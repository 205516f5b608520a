#include "SlotOrder.h"

#include "recheck/support/Sequence.h"

#include <list>

namespace recheck::engine {
namespace {

using Pieces = std::list<languages::SourceWithCheckSlots::value_type>;

void follow(const GeneratedRunLine &run, Pieces &pieces) {
  struct Place {
    Pieces::iterator piece;
    size_t fromEnd;
  };
  llvm::StringMap<Place> places;
  size_t fromEnd = pieces.size();
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece, --fromEnd)
    if (const auto *slot = std::get_if<languages::CheckSlot>(&*piece))
      places.try_emplace(slot->name, Place{piece, fromEnd});

  // Read backwards, so that of two swapped functions the one that is printed
  // first keeps its place.
  std::vector<Place> printed;
  std::vector<size_t> distances;
  for (const merge::OutputUnit &unit : llvm::reverse(run.units))
    if (auto place = places.find(unit.name); place != places.end()) {
      printed.push_back(place->second);
      distances.push_back(place->second.fromEnd);
      places.erase(place);
    }
  std::vector<size_t> staying = longestIncreasing(distances);
  if (staying.size() == printed.size())
    return;

  Pieces::iterator next = printed[staying.back()].piece;
  for (size_t index = printed.size(); index-- > 0;) {
    if (!staying.empty() && staying.back() == index)
      staying.pop_back();
    else
      pieces.splice(next, pieces, printed[index].piece);
    next = std::next(printed[index].piece);
  }
}

} // namespace

languages::SourceWithCheckSlots
inOutputOrder(const languages::SourceWithCheckSlots &outline,
              ArrayRef<GeneratedRunLine> runs) {
  Pieces pieces(outline.begin(), outline.end());
  for (const GeneratedRunLine &run : runs)
    if (run.format->hasFunctions())
      follow(run, pieces);
  return {pieces.begin(), pieces.end()};
}

} // namespace recheck::engine
