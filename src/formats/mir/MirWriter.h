#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Marks, in a unit's body, a line that follows filtered ones.
inline constexpr char afterGap = '\x01';

/// What the body of a unit lists.
enum class MirBody { Blocks, Values };

std::unique_ptr<Writer> makeMirWriter(ArrayRef<const Run *> runs,
                                      const SourceWithChecks &context,
                                      DraftRepairs repairs, MirBody body);

} // namespace recheck::formats
