// Chooses the names of variables.
#pragma once

#include "Precedents.h"

namespace recheck::formats::mlir {

/// Names the variables of `body`: as the first of `precedents` that has a good
/// name does, else by the printer's hint, else by the operation. None is one of
/// `prefixes`, since FileCheck would take `[[NAME:` for a check.
void chooseNames(Body &body, ArrayRef<Precedent> precedents, bool hasHead,
                 const PrefixSet &prefixes);

} // namespace recheck::formats::mlir
