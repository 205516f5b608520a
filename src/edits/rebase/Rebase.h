// Updating a test in which git has left conflicts.
#pragma once

#include "recheck/edits/Update.h"
#include "recheck/testfile/Conflicts.h"

namespace recheck::edits {

/// Whether `test` has git conflicts that regenerating should resolve. Files
/// other than generated tests may well hold conflict markers on purpose.
bool isConflictedTest(const TestVersion &test,
                      const testfile::MergeConflicts &conflicts,
                      const UpdateOptions &options);

Expected<Proposal> resolveConflicts(const TestVersion &test,
                                    testfile::MergeConflicts conflicts,
                                    UpdateOptions options,
                                    const TestEnvironment &env);

} // namespace recheck::edits
