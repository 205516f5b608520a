#pragma once

#include <memory>
#include <string>
#include <vector>

namespace recheck::merge {

/// A piece of one RUN line's output that is checked as a whole: as a rule, one
/// function. Only its format knows what the text is: patterns, finished checks
/// or raw output.
struct Unit {
  /// What the test's source calls it.
  std::string name;
  /// How a label spells it. Empty if it has none, like the aliases of MLIR.
  std::string label;
  std::string body;
  /// IR: the text before the name, from the arguments on, and in the comment
  /// above. Empty unless checked.
  std::string returnType;
  std::string signature;
  std::string attributes;
  /// MIR: the fixed stack objects.
  std::string frame;
  /// With `--check-data`: what it depends on outside its body, in whole lines.
  /// The output has them above its label, between that and the body, and below.
  std::string above;
  std::string preamble;
  std::string below;
  /// LLVM's script would not find it in the output.
  bool missedByScript = false;
  /// IR: what the first stage of the pipeline printed, if names depend on it.
  std::shared_ptr<const std::string> firstStage;
  /// Translated MLIR: which of the output's modules holds it.
  size_t module = 0;

  bool checksSameAs(const Unit &other) const {
    return body == other.body && label == other.label &&
           returnType == other.returnType && signature == other.signature &&
           attributes == other.attributes && frame == other.frame &&
           hasSameData(other);
  }

  bool hasSameData(const Unit &other) const {
    return above == other.above && preamble == other.preamble &&
           below == other.below;
  }
};

using Units = std::vector<Unit>;

} // namespace recheck::merge
