#pragma once

#include "recheck/kinds/TestKind.h"

namespace recheck::kinds {

/// All kinds of test: those of LLVM's update scripts, and then recheck's own.
/// Text, which fits any output, comes last.
const TestKindCatalog &allKinds();

} // namespace recheck::kinds
