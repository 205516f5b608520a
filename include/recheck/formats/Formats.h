// The output formats that come with recheck. Each is defined in its folder.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

const OutputFormat &llvmIr();
const OutputFormat &assembly();
const OutputFormat &machineIr();
const OutputFormat &valueTracking();
/// The format of what analysis printers, such as `print<scalar-evolution>`,
/// write about each function.
const OutputFormat &analysisReports();
/// What llvm-mc prints or says for each statement.
const OutputFormat &mcListing();
const OutputFormat &mcaReport();
const OutputFormat &mlirOperations();
/// LLVM IR that was translated from MLIR: a module for each chunk of the source
/// between `// -----` lines.
const OutputFormat &translatedIr();
/// The format for output that no other format knows, checked line by line.
const OutputFormat &plainText();

/// Whether `output` has something that `analysisReports` would check.
bool hasAnalysisReports(StringRef output);
bool isMlir(StringRef output);

} // namespace recheck::formats
