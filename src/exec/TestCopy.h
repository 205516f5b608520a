#pragma once

#include "recheck/support/Files.h"
#include "recheck/support/Footprint.h"

namespace recheck::exec {

/// Folders to append to a path, so that its length goes with `variant`.
std::string paddingFor(unsigned variant);

/// A text under a test's name but in another folder, where the files that the
/// test's neighbours hold are still within reach.
class TestCopy {
public:
  /// `path` is absolute. The paths of copies with different `variant`s differ
  /// in length, from each other and from `path`, since output may depend on
  /// that. `footprint` may be null.
  static Expected<TestCopy> create(StringRef path, StringRef text,
                                   unsigned variant, Footprint *footprint);

  const std::string &path() const { return location; }
  const std::string &root() const { return scratch.path(); }

private:
  TestCopy(ScratchFolder scratch, std::string location)
      : scratch(std::move(scratch)), location(std::move(location)) {}

  ScratchFolder scratch;
  std::string location;
};

} // namespace recheck::exec
