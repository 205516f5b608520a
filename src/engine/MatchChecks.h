// FileCheck on a document, with outputs that are at hand. Runs no RUN line.
#pragma once

#include "recheck/engine/TestEnvironment.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::engine {

struct FileCheckJob {
  const lit::CheckCall *source;
  /// The options of `source`, but perhaps with other prefixes.
  filecheck::CallOptions call;
  StringRef input;
  /// If set, only lines with other numbers than these have to pass.
  const llvm::DenseSet<unsigned> *mayFail = nullptr;
};

struct FailedCheck {
  const FileCheckJob *request;
  /// Among the lines of the document; unset if an option of the call fails.
  std::optional<size_t> index;
  std::string message;
  /// The check is one that the edit added.
  bool isNew = false;
};

/// At most one for each verification. If a new check fails, that is the one.
/// A timeout or an interrupt is an error.
Expected<std::vector<FailedCheck>> matchChecks(const Document &document,
                                               ArrayRef<FileCheckJob> requests,
                                               const TestEnvironment &env);

} // namespace recheck::engine
