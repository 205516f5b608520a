// Chooses the names of the FileCheck variables for MLIR values.
#pragma once

#include "NameSources.h"

namespace recheck::formats::mlir {

/// Names the FileCheck variables of `body`. A name comes from the first of
/// `nameSources` that has a good one, else from a printed name such as
/// `%alloc`, else from the operation. No name is one of `prefixes`, since
/// FileCheck would take `[[NAME:` for a check.
void chooseNames(MlirFunctionLines &body,
                 ArrayRef<LinesThatSuggestCaptureNames> nameSources,
                 bool hasHead, const PrefixSet &prefixes);

} // namespace recheck::formats::mlir
