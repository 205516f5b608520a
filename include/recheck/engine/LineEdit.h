#pragma once

#include <string>

namespace recheck::engine {

/// One line of a test that changes.
struct LineEdit {
  /// In the old test: the line that changes, or that a new one follows.
  unsigned line = 0;
  /// Empty for a line that is added.
  std::string before;
  /// Empty for a line that is removed.
  std::string after;
};

} // namespace recheck::engine
