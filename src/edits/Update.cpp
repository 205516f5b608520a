#include "recheck/edits/Update.h"

#include "Regenerate.h"
#include "rebase/Rebase.h"

namespace recheck::edits {

Expected<Proposal> update(const TestVersion &test, const UpdateOptions &options,
                          const TestEnvironment &env) {
  testfile::MergeConflicts conflicts = testfile::findConflicts(test.text);
  if (isConflictedTest(test, conflicts, options))
    return resolveConflicts(test, std::move(conflicts), options, env);
  return regenerate(test, options, env);
}

} // namespace recheck::edits
