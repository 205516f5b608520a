#pragma once

#include <string>
#include <vector>

namespace recheck::merge {

/// The checks of one function, or other piece of output, under one prefix.
struct CheckBlockText {
  std::string prefix;
  /// What follows the prefix in each line, as in `-NEXT:  ret void`.
  std::vector<std::string> checks;
  /// Spaces before the comment marker.
  size_t indent = 0;
  /// The block has only a label, as when filters have dropped the whole body.
  bool onlyLabel = false;
};

} // namespace recheck::merge
