#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Marks, in a unit's body, a line that follows filtered ones.
inline constexpr char afterGap = '\x01';

/// What the body of a unit lists.
enum class WhatMirBodyLists { Blocks, Values };

std::unique_ptr<CheckWriter>
makeMirWriter(ArrayRef<const GeneratedRunLine *> runs,
              const SourceWithChecks &context, DeparturesFromScript repairs,
              WhatMirBodyLists body);

} // namespace recheck::formats
