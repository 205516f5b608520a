// Chooses the names of variables.
#pragma once

#include "NameSources.h"

namespace recheck::formats::mlir {

/// Names the variables of `body`: as the first of `nameSources` that has a good
/// name does, else by the printer's hint, else by the operation. None is one of
/// `prefixes`, since FileCheck would take `[[NAME:` for a check.
void chooseNames(MlirFunctionLines &body,
                 ArrayRef<LinesThatSuggestCaptureNames> nameSources,
                 bool hasHead, const PrefixSet &prefixes);

} // namespace recheck::formats::mlir
