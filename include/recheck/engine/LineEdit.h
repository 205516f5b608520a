#pragma once

#include <string>

namespace recheck::engine {

/// One line of a test that changes.
struct LineEdit {
  /// The number, in the old test, of the line that changes or that the added
  /// line follows.
  unsigned line = 0;
  /// The old text of the line; empty if the line is added.
  std::string before;
  /// The new text of the line; empty if the line is removed.
  std::string after;
};

} // namespace recheck::engine
