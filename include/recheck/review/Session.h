// The interactive review: asks the user about one changed function after
// another.
#pragma once

#include "recheck/report/Console.h"
#include "recheck/review/AcceptFilter.h"
#include "recheck/review/Journal.h"
#include "recheck/support/RawKeyboardMode.h"

namespace recheck::review {

/// Goes through `items`, the worst first, until all are answered or the user
/// quits. The answers go to `journal`; a skip leaves none.
void askAbout(std::vector<const FunctionToReview *> items,
              DecisionJournal &journal, RawKeyboardMode &keyboard,
              report::Console &console);

} // namespace recheck::review
