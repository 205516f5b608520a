#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Marks, in a unit's body, a line that follows filtered ones.
inline constexpr char afterGap = '\x01';

/// Whether the output is a machine function with its blocks, or the list of
/// registers that `print<gisel-value-tracking>` gives.
enum class MirOutputKind { MachineFunction, ValueTracking };

std::unique_ptr<CheckWriter>
makeMirWriter(ArrayRef<const GeneratedRunLine *> runs,
              const SourceWithChecks &context, DeparturesFromScript repairs,
              MirOutputKind kind);

} // namespace recheck::formats
