#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// A character that marks a line of a machine function if `--filter` has
/// dropped the lines right above it.
inline constexpr char afterGap = '\x01';

/// Whether the output is a machine function with its blocks, or the list of
/// registers that `print<gisel-value-tracking>` gives.
enum class MirOutputKind { MachineFunction, ValueTracking };

std::unique_ptr<CheckWriter>
makeMirWriter(ArrayRef<const GeneratedRunLine *> runs,
              const SourceWithChecks &context, DeparturesFromScript repairs,
              MirOutputKind kind);

} // namespace recheck::formats
