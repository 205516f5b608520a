// What people have called the values: in the old checks, or in the source.
//
// The printer discards both. So the rows of output are paired with rows of a
// precedent, which is read as if it were MLIR. `%[[SUM:.*]] = addi {{.*}}`
// becomes `%$SUM = addi` and a wildcard.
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

/// Reads the old checks that one RUN line has for one unit as rows of MLIR.
LinesThatSuggestCaptureNames
readChecks(ArrayRef<const testfile::Check *> checks);
LinesThatSuggestCaptureNames
readSource(ArrayRef<languages::mlir::MlirCodeLine> statements);

/// For each variable of `body`: how `nameSource` spells it, without the sigil;
/// empty if it does not. The name of a check's variable starts with `$`. With
/// `hasHead`, the first rows of both belong together, whatever they say.
std::vector<StringRef>
findSpellings(const MlirFunctionLines &body,
              const LinesThatSuggestCaptureNames &nameSource, bool hasHead);

} // namespace recheck::formats::mlir
