// Which RUN lines have generated checks and which have hand-written ones, as
// far as the test's text can tell.
#pragma once

#include "KindSelection.h"

namespace recheck::engine {

/// The last command in the call's pipeline that is a compiler; null if none is.
const lit::Command *compilerOf(const lit::CheckCall &call);

class RunLineOwnership {
public:
  explicit RunLineOwnership(const TestKindSelectionRequest &request)
      : request(request), wanted(request.testKind), quirks(request.quirks) {}

  /// The RUN lines that may get generated checks. Whether one does is decided
  /// later, from its output.
  std::vector<const lit::CheckCall *> findCandidates(const lit::RunPlan &plan);

  void addGenerated(ArrayRef<std::string> prefixes) {
    generated.insert_range(prefixes);
  }

  bool wantsOwnKind() const;
  bool scriptTakes(const TestKind &testKind, const lit::CheckCall &call) const;
  /// Whether `--generate` names one of the call's prefixes.
  bool isRecorded(const lit::CheckCall &call) const;
  bool hasFrontend(const lit::CheckCall &call) const;

  /// Whether the RUN line seems to be newly added: FileCheck would fail it for
  /// a prefix without checks, and it has no hand-written ones.
  bool awaitsChecks(const lit::CheckCall &call) const;

  /// Whether the RUN line is run only to see if its output is of a known kind.
  /// If it then fails, that is no error: it may be a hand-written line that
  /// cannot run here.
  bool isOnlyTried(const lit::CheckCall &call) const;

private:
  std::vector<const lit::CheckCall *> listCandidates(const lit::RunPlan &plan);
  /// Whether to generate checks for a RUN line that the header's script skips
  /// and `--generate` does not name.
  bool mayBeOurs(const lit::CheckCall &call) const;

  const TestKindSelectionRequest &request;
  const TestKind *wanted;
  testfile::Quirks quirks;
  /// The prefixes that are known to have generated checks.
  PrefixSet generated;
};

} // namespace recheck::engine
