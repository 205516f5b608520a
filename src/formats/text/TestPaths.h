// The paths of the test and of `%t` in an output.
#pragma once

#include "Wildcards.h"
#include "recheck/exec/Runner.h"

namespace recheck::formats::text {

class TestPathsInOutput {
public:
  explicit TestPathsInOutput(const exec::Runner &runner);

  void find(StringRef line, Wildcards &wildcards) const;

private:
  /// The test's folder, and those that it ran in. The longest comes first.
  std::vector<std::string> folders;
  /// The file name of lit's `%t`, without its folder.
  std::string temporaryName;
};

} // namespace recheck::formats::text
