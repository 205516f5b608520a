// Finds the names that people gave MLIR values, in the old checks or in the
// source, for use as the names of FileCheck variables.
//
// MLIR's printer renumbers values, so output lines are paired with lines of the
// source or of the old checks. For that, a check is read as MLIR:
// `%[[SUM:.*]] = addi {{.*}}` becomes `%$SUM = addi` and a wildcard.
#pragma once

#include "Body.h"
#include "recheck/testfile/Document.h"

namespace recheck::formats::mlir {

struct LinesThatSuggestCaptureNames {
  std::vector<std::string> rows;
  /// The rows come from old checks and not from the source. Checks may skip
  /// lines of the output, and parts of a line.
  bool isFromChecks = false;
  /// The first row is the line that defines the symbol, such as
  /// `func.func @f(...)`.
  bool hasHead = true;
};

/// Converts the old checks that one RUN line has for one function or other
/// top-level operation to lines of MLIR.
LinesThatSuggestCaptureNames
readChecks(ArrayRef<const testfile::Check *> checks);
LinesThatSuggestCaptureNames
readSource(ArrayRef<languages::mlir::MlirCodeLine> statements);

/// For each captured value of `body`, its name in `nameSource` without the `%`
/// or `^`; empty if it has none there. A name from an old check starts with
/// `$`. With `hasHead`, the first lines of both are paired even if they differ.
std::vector<StringRef>
findSpellings(const MlirFunctionLines &body,
              const LinesThatSuggestCaptureNames &nameSource, bool hasHead);

} // namespace recheck::formats::mlir
