// Taking only some of the changes that an edit proposes.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/report/Record.h"

namespace recheck::review {

/// A function, which is taken or left as a whole: RUN lines share its checks.
struct Item {
  /// The test.
  std::string path;
  /// Empty for the checks outside functions.
  std::string function;
  /// One for each way in which RUN lines see it change, the worst first.
  std::vector<report::FunctionChange> changes;
  /// A hash of the test's path and of the function's old and new checks, which
  /// is the same in any later run.
  uint64_t fingerprint = 0;
};

/// Gives the reason to leave an item as it is, or nothing to take it. May be
/// called for several tests at once.
using Judge = std::function<std::optional<std::string>(const Item &)>;

/// Takes the items whose every change is of one of `classes` and has no flag.
Judge byClass(std::vector<report::ChangeClass> classes);

/// Keeps the items that `judge` takes. The others get a note.
engine::Filter keepAccepted(Judge judge);

/// Writes nothing, but tells `use` of the items of each change. That may be
/// called for several tests at once.
engine::Filter listItems(std::function<void(std::vector<Item>)> use);

} // namespace recheck::review
