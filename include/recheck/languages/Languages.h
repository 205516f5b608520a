// The languages that come with recheck. Each is defined in its folder.
#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

/// Checks open the body of each function.
const Language &llvmIr();
/// Likewise, for machine functions and the IR among them.
const Language &machineIr();
/// C and its relatives. Checks stand above each definition.
const Language &cFamily();
/// Checks stand above each operation that has a symbol.
const Language &mlirSource();
/// Checks stand below each statement.
const Language &assemblyByStatement();
/// Checks of one report stand at the end.
const Language &assemblyWithReport();
/// Any other source. It has no slots, so checks can only close it.
const Language &anyText();

} // namespace recheck::languages
