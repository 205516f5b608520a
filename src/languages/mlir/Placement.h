// Where the checks of each function or other top-level MLIR operation go.
#pragma once

#include "recheck/languages/CheckSlots.h"
#include "recheck/languages/mlir/ParsedSource.h"

#include <list>

namespace recheck::languages::mlir {

/// Slots for checks, by the index of the line that they go above.
using Slots = std::map<size_t, std::list<CheckSlot>>;

/// Chooses where the checks of each top-level operation go, normally right
/// above it. `outputs` has the names of the operations that each RUN line
/// prints, in order. FileCheck reads from the top, so the checks of an
/// operation that the tool made or moved follow those of the operation printed
/// before it.
Slots placeUnits(ArrayRef<std::vector<std::string>> outputs,
                 const SourceWithChecks &context);

} // namespace recheck::languages::mlir
