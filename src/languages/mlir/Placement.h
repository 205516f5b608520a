// Where the checks of each unit go.
#pragma once

#include "recheck/languages/CheckSlots.h"
#include "recheck/languages/mlir/ParsedSource.h"

#include <list>

namespace recheck::languages::mlir {

/// Slots for checks, by the index of the line that they go above.
using Slots = std::map<size_t, std::list<CheckSlot>>;

/// Chooses a slot for each unit's checks, normally above its operation.
/// `outputs` has the names of each RUN line's units, in order. FileCheck reads
/// from the top, so the checks of a unit that the tool made or moved follow
/// those of the unit printed before it.
Slots placeUnits(ArrayRef<std::vector<std::string>> outputs,
                 const SourceWithChecks &context);

} // namespace recheck::languages::mlir
