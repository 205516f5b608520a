#pragma once

#include <string>
#include <vector>

namespace recheck::merge {

/// The checks of one unit under one prefix.
struct CheckBlockText {
  std::string prefix;
  /// What follows the prefix in each line, as in `-NEXT:  ret void`.
  std::vector<std::string> checks;
  /// Spaces before the comment marker.
  size_t indent = 0;
  /// Filters have left nothing of the body.
  bool onlyLabel = false;
};

} // namespace recheck::merge
