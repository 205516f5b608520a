// Which operands of an assembly instruction are read, and which are written.
#pragma once

#include "Machines.h"

namespace recheck::report {

inline constexpr Operand reads{.isRead = true, .isWritten = false};
inline constexpr Operand writes{.isRead = false, .isWritten = true};
inline constexpr Operand updates{.isRead = true, .isWritten = true};

/// The traits that an instruction has because one of its `operands` is an
/// address, such as `Stores` for `movl %eax, (%rdi)`.
unsigned traitsOfAddresses(const TargetFacts &machine,
                           const StatementReadFromChecks &statement,
                           ArrayRef<StringRef> operands);

/// Whether an instruction `reads`, `writes` or `updates` the registers in its
/// operand at `index`. `addl %esi, %eax` reads `%esi` and updates `%eax`.
Operand accessOf(const TargetFacts &machine,
                 const StatementReadFromChecks &statement,
                 ArrayRef<StringRef> operands, size_t index);

} // namespace recheck::report
