#pragma once

#include "recheck/kinds/clang/Places.h"

namespace recheck {

/// The source with a slot above each function that is to be checked. A note
/// counts the others.
Expected<Outline> layOutSource(ArrayRef<Run> runs, const Places &places,
                               const Labels &labels, const Context &context,
                               Diagnostics &diagnostics);

} // namespace recheck
