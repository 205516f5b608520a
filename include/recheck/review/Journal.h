// The decisions of a review, kept on disk from the moment that they are made.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <unordered_map>

namespace recheck::review {

/// The user's answer about one change. The values are the letters that the
/// journal file stores.
enum class ReviewDecision : char { None = '-', Accept = 'a', Reject = 'r' };

/// The decisions of reviews, saved in a file that only grows, in which the last
/// line for a fingerprint counts. So several reviews can use it at once.
class DecisionJournal {
public:
  /// Reads the user's journal of decisions. One that cannot be read counts as
  /// empty.
  static DecisionJournal load();

  ReviewDecision find(uint64_t fingerprint) const;

  /// Saves a decision for the changes with these fingerprints. If that fails,
  /// it still holds until recheck exits.
  Error record(ArrayRef<uint64_t> fingerprints, ReviewDecision decision);

private:
  std::string path;
  std::unordered_map<uint64_t, ReviewDecision> decisions;
};

} // namespace recheck::review
