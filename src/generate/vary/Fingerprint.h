// Comparing functions whatever their values are called.
#pragma once

#include "IrFunction.h"

namespace recheck::generate::vary {

/// A key that is equal for two functions that differ only in names, and in the
/// order of their parameters and of their pure instructions.
std::string fingerprintOf(const IrFunction &function);

/// A key that is equal for two functions that compute their result with the
/// same tree of operations. Types, flags, the values of constants, the order of
/// commutative operands and calls of `@use` do not count.
std::string shapeOf(const IrFunction &function);

} // namespace recheck::generate::vary
