// YAML as a tree that remembers lines. LLVM's own YAML nodes will not do, since
// they can be visited only once.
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

/// Parses one YAML document. Aliases and repeated keys are errors.
Expected<YamlNode> parseYaml(StringRef text);

} // namespace recheck::inline support
