#include "recheck/edits/Update.h"

#include "Regenerate.h"
#include "rebase/Rebase.h"

namespace recheck::edits {

Expected<Proposal> update(const Test &test, const UpdateOptions &options,
                          const Workbench &bench) {
  testfile::Conflicts conflicts = testfile::findConflicts(test.text);
  if (isConflictedTest(test, conflicts, options))
    return resolveConflicts(test, std::move(conflicts), options, bench);
  return regenerate(test, options, bench);
}

} // namespace recheck::edits
