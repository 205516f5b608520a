#pragma once

#include "recheck/support/LLVM.h"

namespace recheck::formats {

/// Whether a check with this pattern opens a constant pool, as `--check-data`
/// writes one above the label of its function.
bool opensConstantPool(StringRef pattern);

} // namespace recheck::formats
