// Where the checks of one RUN line match its output.
#pragma once

#include "recheck/engine/Draft.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::edits {

struct OldCheckMatches {
  /// Where each check matches, or why it fails, by its line number. A `-NEXT`
  /// below a check that fails is in neither map.
  llvm::DenseMap<unsigned, filecheck::MatchedLines> hits;
  std::map<unsigned, std::string> failures;
  /// So many checks fail that the rest were not tried.
  bool isIncomplete = false;
};

/// Finds where the test's existing checks match the output of `run`. FileCheck
/// gives up at the first failure after each label, so this leaves out the
/// failing checks and tries again.
Expected<OldCheckMatches>
traceOldChecks(const engine::GeneratedRunLine &run,
               const engine::TestWithOutputs &observed);

/// A generated check, and the last line of the output that it matches.
struct NewCheckMatch {
  unsigned line;
  const testfile::Check *check;
};

/// Where the generated checks of `draft` match, in the order of the output. The
/// results point into `draft`.
Expected<std::vector<NewCheckMatch>>
traceNewChecks(const engine::GeneratedRunLine &run,
               const testfile::Document &draft,
               const engine::TestEnvironment &env);

} // namespace recheck::edits
