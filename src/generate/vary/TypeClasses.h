// Which values of a function must have the same type, and changing that type.
#pragma once

#include "IrFunction.h"

namespace recheck::generate::vary {

/// Values that must all have one type, such as the operands and the result of
/// an `add`.
struct IrValuesThatMustShareType {
  IrType type;
  /// The values' names: parameters first, then results in order.
  std::vector<std::string> values;
  /// The function returns one of the values.
  bool isReturned = false;
  /// The type cannot change, since an instruction whose types must stay uses or
  /// defines one of the values.
  bool isFixed = false;
};

std::vector<IrValuesThatMustShareType>
findTypeClasses(const IrFunction &function);

/// The operands that may get another type or another constant. The `i1` of
/// `llvm.abs` is not among them.
std::vector<size_t> typedOperands(const IrStatement &statement);

/// Gives the values of `changed` another type. Constants keep their value,
/// except those that depend on the width: `i8 127` becomes `i16 32767`.
void changeType(IrFunction &function, const IrValuesThatMustShareType &changed,
                const IrType &type);

/// Whether each `trunc` still narrows, and each extension still widens.
bool hasValidCasts(const IrFunction &function);

} // namespace recheck::generate::vary
