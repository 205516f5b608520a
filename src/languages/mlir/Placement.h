// Where the checks of each unit go.
#pragma once

#include "recheck/languages/Outline.h"
#include "recheck/languages/mlir/ParsedSource.h"

#include <list>

namespace recheck::languages::mlir {

/// By the index of the line that they go above.
using Slots = std::map<size_t, std::list<CheckSlot>>;

/// `outputs` has the names of each RUN line's units, in order. Checks stand
/// above their operation. FileCheck reads from the top, so those of a unit that
/// the tool made or moved follow the checks of whatever it prints before.
Slots placeUnits(ArrayRef<std::vector<std::string>> outputs,
                 const SourceWithChecks &context);

} // namespace recheck::languages::mlir
