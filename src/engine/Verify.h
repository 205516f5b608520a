// FileCheck on a document, with outputs that are at hand. Runs no RUN line.
#pragma once

#include "recheck/engine/Workbench.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::engine {

struct Verification {
  const lit::CheckCall *source;
  /// That of the source, but perhaps with other prefixes.
  filecheck::Call call;
  StringRef input;
  /// If set, only lines with other numbers than these have to pass.
  const llvm::DenseSet<unsigned> *mayFail = nullptr;
};

struct Mismatch {
  const Verification *verification;
  /// Among the lines of the document; unset if an option of the call fails.
  std::optional<size_t> index;
  std::string message;
  /// The check is one that the edit added.
  bool isNew = false;
};

/// At most one for each verification. If a new check fails, that is the one.
/// A timeout or an interrupt is an error.
Expected<std::vector<Mismatch>> verify(const Document &document,
                                       ArrayRef<Verification> verifications,
                                       const Workbench &bench);

} // namespace recheck::engine
