#pragma once

#include <memory>
#include <string>
#include <vector>

namespace recheck::merge {

/// A piece of one RUN line's output that is checked as a whole: as a rule, one
/// function. Only its format knows what the text is: patterns, finished checks
/// or raw output.
struct OutputUnit {
  /// The function's name in the test's source.
  std::string name;
  /// The name as a `-LABEL` spells it. Empty for a unit without a label, such
  /// as MLIR's aliases.
  std::string label;
  std::string body;
  /// IR: the return type, the arguments, and the `Function Attrs:` comment.
  /// Each is empty unless an option has it checked.
  std::string returnType;
  std::string signature;
  std::string attributes;
  /// MIR: the fixed stack objects.
  std::string frame;
  /// With `--check-data`: the constant pools, frame and jump tables of the
  /// function, in whole lines. They stand above its label, between that and the
  /// body, and below the body.
  std::string above;
  std::string preamble;
  std::string below;
  /// LLVM's script would not find this function in the output.
  bool missedByScript = false;
  /// IR: what clang printed before `opt` changed it, since the script takes
  /// some variable names from that.
  std::shared_ptr<const std::string> firstStage;
  /// Translated MLIR: the index of the output's module that holds the function.
  size_t module = 0;

  bool checksSameAs(const OutputUnit &other) const {
    return body == other.body && label == other.label &&
           returnType == other.returnType && signature == other.signature &&
           attributes == other.attributes && frame == other.frame &&
           hasSameData(other);
  }

  bool hasSameData(const OutputUnit &other) const {
    return above == other.above && preamble == other.preamble &&
           below == other.below;
  }
};

using OutputUnits = std::vector<OutputUnit>;

} // namespace recheck::merge
