// Where the checks of one RUN line match its output.
#pragma once

#include "recheck/engine/Draft.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::edits {

struct OldTrace {
  /// Both go by the numbers of the checks' lines. A check that hangs on one
  /// that fails is in neither.
  llvm::DenseMap<unsigned, filecheck::Hit> hits;
  std::map<unsigned, std::string> failures;
  /// So many fail that the rest were not tried.
  bool isIncomplete = false;
};

/// FileCheck gives up at the first failure after each label, so this leaves
/// those out and tries again.
Expected<OldTrace> traceOldChecks(const engine::Run &run,
                                  const engine::Observed &observed);

/// A generated check, and the last line of the output that it matches.
struct NewHit {
  unsigned line;
  const testfile::Check *check;
};

/// In the order of the output. They point into `draft`.
Expected<std::vector<NewHit>> traceNewChecks(const engine::Run &run,
                                             const testfile::Document &draft,
                                             const engine::Workbench &bench);

} // namespace recheck::edits
