// Matches a test's checks, as FileCheck would, against compiler output that was
// captured earlier. Runs no RUN line.
#pragma once

#include "recheck/engine/TestEnvironment.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::engine {

struct FileCheckJob {
  const lit::CheckCall *source;
  /// The options of `source`, but perhaps with other prefixes.
  filecheck::CallOptions call;
  StringRef input;
  /// If set, the checks with these line numbers are allowed to fail.
  const llvm::DenseSet<unsigned> *mayFail = nullptr;
};

struct FailedCheck {
  const FileCheckJob *request;
  /// The index of the failing check among the document's lines. Unset if the
  /// failure comes from an option of the FileCheck call.
  std::optional<size_t> index;
  std::string message;
  /// The check is one that the edit added.
  bool isNew = false;
};

/// Matches the checks of `document` for each request, and gives at most one
/// failure for each. A failing new check is preferred to a failing old one. A
/// timeout or an interrupt is an error.
Expected<std::vector<FailedCheck>> matchChecks(const Document &document,
                                               ArrayRef<FileCheckJob> requests,
                                               const TestEnvironment &env);

} // namespace recheck::engine
