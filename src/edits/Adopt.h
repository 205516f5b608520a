// Turns a hand-written test into one that can be generated.
#pragma once

#include "recheck/engine/Draft.h"

namespace recheck::edits {

/// Each old check is either removed, because generated ones replace it, or
/// fenced off by `UTC_ARGS: --disable`. Reports those that go without being
/// plainly covered.
Error adoptChecks(const engine::Observed &observed, engine::Workpiece &piece);

} // namespace recheck::edits
