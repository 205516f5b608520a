#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::languages::mlir {

/// Records for each check which function or other top-level MLIR operation it
/// checks. A `-LABEL` alone does not tell, since names repeat, some operations
/// have no label, and people put checks above, inside and below an operation.
void assignUnits(llvm::MutableArrayRef<Line> lines, StringRef path,
                 bool isGenerated);

} // namespace recheck::languages::mlir
