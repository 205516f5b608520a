// Reads the RUN lines of the other tests in a test's folder, so that new
// prefixes can get the names that are customary there.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/merge/Vocabulary.h"

namespace recheck::edits {

/// A cache of the tests' RUN lines, which reads each folder once. Safe to share
/// between threads.
class NeighbouringTests {
public:
  /// The RUN lines of each other test in the folder of `path`, if that test has
  /// several. The results last as long as this object.
  std::vector<ArrayRef<merge::RunLineOfNeighbourTest>>
  of(StringRef path, const engine::TestEnvironment &env);

private:
  /// The RUN lines of a folder's tests, by the name of the file.
  using Folder =
      std::map<std::string, std::vector<merge::RunLineOfNeighbourTest>>;

  std::mutex mutex;
  std::map<std::string, Folder> folders;
};

} // namespace recheck::edits
