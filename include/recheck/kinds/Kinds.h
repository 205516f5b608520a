#pragma once

#include "recheck/kinds/TestKind.h"

namespace recheck::kinds {

/// The kinds of LLVM's scripts, and then recheck's own. Text, which fits any
/// output, comes last.
const KindCatalog &allKinds();

} // namespace recheck::kinds
