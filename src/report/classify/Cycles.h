// Asks `llvm-mca` what the old and the new assembly of functions cost.
#pragma once

#include "Listing.h"
#include "recheck/report/Changes.h"

#include <map>

namespace recheck::report {

/// Collects the changes of one test, so that each CPU needs only one process.
class CycleEstimator {
public:
  /// With `onlySuspects`, a change that gains no costly instruction is passed
  /// over.
  explicit CycleEstimator(bool onlySuspects) : onlySuspects(onlySuspects) {}

  /// Queues an estimate for the change that has `index`, unless the checks hide
  /// too much or the two versions cannot be compared.
  void add(size_t index, const CodeReadFromChecks &olds,
           const CodeReadFromChecks &news,
           const FunctionTargetAndSignature &context);

  /// Runs `llvm-mca`, sets the `cycles` of each queued change, and flags a
  /// clear slowdown. A change stays as it is if there is no `llvm-mca`, or if
  /// that has no model of the CPU or of an instruction.
  void finish(llvm::MutableArrayRef<FunctionChange> changes,
              const McaTools &tools) const;

private:
  struct PendingEstimate {
    size_t index;
    /// The instructions of each version.
    std::vector<std::string> before;
    std::vector<std::string> after;
    /// The check to blame, if the new version gains a costly instruction.
    std::optional<ReviewFlag> suspect;
  };

  bool onlySuspects;
  /// The queued estimates, by the options that tell `llvm-mca` the CPU.
  std::map<std::vector<std::string>, std::vector<PendingEstimate>> questions;
};

} // namespace recheck::report
