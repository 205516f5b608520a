#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::languages::mlir {

/// Sets the owner of each check to the MLIR unit that it checks. A label alone
/// does not tell, since names repeat, some units have no label, and people put
/// checks above, inside and below an operation.
void assignUnits(llvm::MutableArrayRef<Line> lines, StringRef path,
                 bool isGenerated);

} // namespace recheck::languages::mlir
