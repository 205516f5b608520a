// Taking only some of the changes that an edit proposes.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/report/Record.h"

namespace recheck::review {

/// One changed function of a test. It is accepted or held back as a whole,
/// since RUN lines share its checks.
struct FunctionToReview {
  /// The path of the test.
  std::string path;
  /// The function's name; empty for the checks outside functions.
  std::string function;
  /// The function's changes: one for each way in which RUN lines see it change,
  /// the worst first.
  std::vector<report::FunctionChange> changes;
  /// A hash of the test's path and of the function's old and new checks, which
  /// is the same in any later run.
  uint64_t fingerprint = 0;
};

/// Gives the reason to hold a function's change back, or nothing to accept it.
/// May be called for several tests at once.
using ReviewJudge =
    std::function<std::optional<std::string>(const FunctionToReview &)>;

/// Makes a callback that accepts a function if each change of its checks is of
/// one of `classes`, such as `renamed`, and is not flagged as suspicious.
ReviewJudge byClass(std::vector<report::ChangeClass> classes);

/// A filter that keeps the changes of the functions that `judge` accepts. The
/// other functions get a note.
engine::ProposalFilter keepAccepted(ReviewJudge judge);

/// A filter that accepts nothing, but passes the changed functions of each test
/// to `use`. `use` may be called for several tests at once.
engine::ProposalFilter
listItems(std::function<void(std::vector<FunctionToReview>)> use);

} // namespace recheck::review
