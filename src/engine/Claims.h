// Whose a RUN line is, as far as the test's text can tell.
#pragma once

#include "Selection.h"

namespace recheck::engine {

/// The last stage that is a compiler; null if none is.
const lit::Command *compilerOf(const lit::CheckCall &call);

class Claims {
public:
  explicit Claims(const SelectionRequest &request)
      : request(request), wanted(request.profile), quirks(request.quirks) {}

  /// The RUN lines whose checks may be ours to write.
  std::vector<const lit::CheckCall *> findCandidates(const lit::Plan &plan);

  void addGenerated(ArrayRef<std::string> prefixes) {
    generated.insert_range(prefixes);
  }

  bool wantsOwnKind() const;
  bool scriptTakes(const Profile &profile, const lit::CheckCall &call) const;
  /// By `--generate`.
  bool isRecorded(const lit::CheckCall &call) const;
  bool hasFrontend(const lit::CheckCall &call) const;

  /// A RUN line that was just added: FileCheck would fail it for a prefix
  /// without checks, and it has no hand-written ones.
  bool awaitsChecks(const lit::CheckCall &call) const;

  /// Whether the output alone will say if the RUN line is ours, so that it may
  /// as well be a hand-written one that cannot run here.
  bool isOnlyTried(const lit::CheckCall &call) const;

private:
  std::vector<const lit::CheckCall *> listCandidates(const lit::Plan &plan);
  /// For a RUN line that neither the script takes nor the header records.
  bool mayBeOurs(const lit::CheckCall &call) const;

  const SelectionRequest &request;
  const Profile *wanted;
  testfile::Quirks quirks;
  /// The prefixes that are known to have generated checks.
  PrefixSet generated;
};

} // namespace recheck::engine
