// The RUN lines of the tests beside a test, which show what its authors call
// things.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/merge/Vocabulary.h"

namespace recheck::edits {

/// Reads each folder once. Safe to share between threads.
class NeighbouringTests {
public:
  /// The RUN lines of each other test in the folder of `path` that has several.
  /// They last as long as this object.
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
