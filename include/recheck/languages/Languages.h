// The languages that come with recheck. Each is defined in its folder.
#pragma once

#include "recheck/languages/Language.h"

namespace recheck::languages {

/// LLVM IR. Checks stand at the start of each function's body.
const TestLanguage &llvmIr();
/// MIR. Checks stand at the start of each machine function, or of each IR
/// function in the file.
const TestLanguage &machineIr();
/// C and its relatives. Checks stand above each definition.
const TestLanguage &cFamily();
/// MLIR. Checks stand above each operation that has a symbol.
const TestLanguage &mlirSource();
/// Assembly for llvm-mc. Checks stand below each statement.
const TestLanguage &assemblyByStatement();
/// Assembly for llvm-mca. The checks of its report stand at the end.
const TestLanguage &assemblyWithReport();
/// Any language that is compiled to functions. Checks stand above a function's
/// definition if its symbol shows which that is.
const TestLanguage &anySource();

/// Any other source. Checks can only stand at its end.
const TestLanguage &anyText();

} // namespace recheck::languages
