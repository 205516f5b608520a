#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// Marks, in a unit's body, a line that follows filtered ones.
inline constexpr char afterGap = '\x01';

std::unique_ptr<Writer> makeMirWriter(ArrayRef<const Run *> runs,
                                      const Context &context, Repairs repairs);

} // namespace recheck
