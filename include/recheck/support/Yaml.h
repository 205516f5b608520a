// YAML as a tree that remembers lines. LLVM's own nodes can be visited once.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::inline support {

struct YamlNode {
  enum class Shape { Text, List, Mapping };

  Shape shape = Shape::Text;
  /// The line on which the node starts; for a block of text, the line after the
  /// `|`.
  unsigned line = 0;
  std::string text;
  std::vector<YamlNode> children;
  /// The node's key, if its parent is a mapping.
  std::string key;
  unsigned keyLine = 0;
};

/// Takes one document, without aliases or repeated keys.
Expected<YamlNode> parseYaml(StringRef text);

} // namespace recheck::inline support
